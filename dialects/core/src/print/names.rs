//! Gives every value of a body a name that is unique where it is visible. The user's name is kept
//! unless one in scope has it; a value without one gets a number.

use crate::index::Spelling;
use crate::{Body, Map, Name, Op, Region, Set, Value};
use rustc_hash::FxBuildHasher;
use std::fmt::Write;
use std::hash::BuildHasher;

#[derive(Clone, Copy)]
struct Entry {
    label: Label,
    /// The position in a result group such as `%r:2`.
    member: Option<u32>,
    /// The position among all definitions in the text.
    rank: u32,
}

#[derive(Clone, Copy)]
enum Label {
    Number(u32),
    /// The value's own name.
    Wish,
    /// A position in `renamed`.
    Renamed(u32),
}

pub(super) struct Names<'a> {
    ir: &'a Body,
    entries: Vec<Option<Entry>>,
    renamed: Vec<Name>,
    /// The next number to give.
    numbers: u32,
    /// Every word given, if there are nested bodies that may have to avoid them.
    words: Option<Set<&'a str>>,
    outer: Option<&'a Names<'a>>,
}

struct Namer<'a> {
    ir: &'a Body,
    ascii_only: bool,
    names: Names<'a>,
    repeats: Repeats,
    /// The names in scope that another value could ask for.
    taken: Set<&'a str>,
    /// `taken`, in the order of claiming, so that a region can release its own.
    scope: Vec<&'a str>,
    next_suffix: Map<&'a str, u32>,
    ranks: u32,
}

impl<'a> Names<'a> {
    /// Upstream's lexer, which the generic form is for, reads ASCII only. The names of `outer` are avoided.
    pub(super) fn assign(ir: &'a Body, ascii_only: bool, outer: Option<&'a Names<'a>>) -> Names<'a> {
        let (entries, numbers) = (vec![None; ir.value_capacity()], outer.map_or(0, |outer| outer.numbers));
        let words = ir.nested_bodies().next().map(|_| Set::default());
        let names = Names { ir, entries, renamed: Vec::new(), numbers, words, outer };
        let repeats = Repeats::among(ir, ascii_only);
        let (taken, scope, next_suffix) = Default::default();
        let mut namer = Namer { ir, ascii_only, names, repeats, taken, scope, next_suffix, ranks: 0 };
        namer.results(ir.root());
        ir.regions(ir.root()).iter().for_each(|&region| namer.region(region));
        namer.names
    }

    fn entry(&self, value: Value) -> Option<Entry> {
        *self.entries.get(value.index())?
    }

    fn is_outer(&self, word: &str) -> bool {
        let mut outers = std::iter::successors(self.outer, |names| names.outer);
        outers.any(|names| names.words.as_ref().is_some_and(|words| words.contains(word)))
    }

    pub(super) fn write_results(&self, results: &[Value], out: &mut String) {
        let mut rest = results;
        while let Some(entry) = rest.first().and_then(|&first| self.entry(first)) {
            self.write_label(entry.label, rest[0], out);
            let is_later_member = |&&value: &&Value| self.entry(value).is_some_and(|e| e.member > Some(0));
            let count = 1 + rest[1..].iter().take_while(is_later_member).count();
            if count > 1 {
                _ = write!(out, ":{count}");
            }
            rest = &rest[count..];
            out.push_str(if rest.is_empty() { "" } else { ", " });
        }
    }

    fn write_label(&self, label: Label, value: Value, out: &mut String) {
        out.push('%');
        match label {
            Label::Number(number) => out.push_str(itoa::Buffer::new().format(number)),
            Label::Wish => out.push_str(self.ir.value_text(value)),
            Label::Renamed(position) => out.push_str(&self.renamed[position as usize]),
        }
    }
}

impl Spelling for Names<'_> {
    fn rank(&self, value: Value) -> u32 {
        self.entry(value).map_or(0, |entry| entry.rank)
    }

    fn write_value(&self, value: Value, out: &mut String) {
        let Some(entry) = self.entry(value) else { return out.push_str("%<undefined>") };
        self.write_label(entry.label, value, out);
        if let Some(member) = entry.member {
            _ = write!(out, "#{member}");
        }
    }
}

impl<'a> Namer<'a> {
    fn region(&mut self, region: Region) {
        let (ir, outer) = (self.ir, self.scope.len());
        let blocks = ir.blocks(region);
        // Where uses may come first, an inner name must not hide an outer one that comes later.
        let outer_first = blocks.len() > 1 || blocks.first().is_some_and(|&block| ir.is_graph(block));
        for &block in blocks {
            ir.arguments(block).chunks(1).for_each(|argument| self.group(argument));
            for op in ir.ops(block) {
                self.results(op);
                if !outer_first {
                    self.regions(op);
                }
            }
        }
        if outer_first {
            blocks.iter().flat_map(|&block| ir.ops(block)).for_each(|op| self.regions(op));
        }
        for name in self.scope.drain(outer..) {
            self.taken.remove(name);
        }
    }

    fn regions(&mut self, op: Op) {
        self.ir.regions(op).iter().for_each(|&region| crate::recurse(|| self.region(region)));
    }

    fn results(&mut self, op: Op) {
        let ir = self.ir;
        let groups = ir.results(op).chunk_by(|&a, &b| ir.value_word(a) == ir.value_word(b));
        groups.for_each(|group| self.group(group));
    }

    fn group(&mut self, values: &[Value]) {
        let label = match self.ir.value_word(values[0]) {
            Some(wish) => match self.claim(legal(wish, self.ascii_only)) {
                given if std::ptr::eq(given, wish) => Label::Wish,
                given => {
                    self.names.renamed.push(given.into());
                    Label::Renamed(self.names.renamed.len() as u32 - 1)
                }
            },
            None => {
                self.names.numbers += 1;
                Label::Number(self.names.numbers - 1)
            }
        };
        for (member, value) in (0..).zip(values) {
            let member = (values.len() > 1).then_some(member);
            self.names.entries[value.index()] = Some(Entry { label, member, rank: self.ranks });
            self.ranks += 1;
        }
    }

    fn claim(&mut self, wish: &'a str) -> &'a str {
        let mut name = wish;
        let has_suffix = wish.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('_');
        if has_suffix || self.repeats.may_include(wish) || self.names.is_outer(wish) {
            while self.names.is_outer(name) || !self.taken.insert(name) {
                let suffix = self.next_suffix.entry(wish).or_default();
                name = Name::new(&format!("{wish}_{suffix}")).as_str();
                *suffix += 1;
            }
            self.scope.push(name);
        }
        if let Some(words) = &mut self.names.words {
            words.insert(name);
        }
        name
    }
}

fn legal(wish: &str, ascii_only: bool) -> &str {
    let allowed = |c: char| {
        c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$') || (!ascii_only && crate::is_name_letter(c))
    };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let starts_with_digit = wish.starts_with(|c: char| c.is_ascii_digit());
    if !starts_with_digit && (wish.bytes().all(is_plain) || wish.chars().all(allowed)) {
        return wish;
    }
    let replaced = wish.chars().map(|c| if allowed(c) { c } else { '_' });
    Name::from(starts_with_digit.then_some('_').into_iter().chain(replaced).collect::<String>()).as_str()
}

/// The names that several values ask for, and by chance a few more. Unlike a set of all names, it
/// fits in the cache. Each word holds 32 pairs of bits: seen, and seen again.
struct Repeats(Vec<u64>);

impl Repeats {
    fn among(ir: &Body, ascii_only: bool) -> Repeats {
        let mut repeats = Repeats(vec![0; (ir.value_capacity() / 4).next_power_of_two()]);
        for wish in (0..ir.value_capacity()).filter_map(|at| ir.value_word(Value::from_index(at))) {
            let (word, seen) = repeats.place(legal(wish, ascii_only));
            repeats.0[word] |= seen | (repeats.0[word] & seen) << 1;
        }
        repeats
    }

    fn may_include(&self, name: &str) -> bool {
        let (word, seen) = self.place(name);
        self.0[word] & seen << 1 != 0
    }

    fn place(&self, name: &str) -> (usize, u64) {
        // Names that count up in their last byte share a word.
        let (&last, stem) = name.as_bytes().split_last().unwrap_or((&0, &[]));
        let hash = FxBuildHasher.hash_one(stem) as usize;
        (hash >> 5 & (self.0.len() - 1), 1 << (2 * (hash.wrapping_add(last.into()) % 32)))
    }
}

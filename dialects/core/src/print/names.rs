//! Gives every value of a body a name that is unique where it is visible. The user's name is kept
//! unless one in scope has it; a value without one gets a number.

use crate::index::Spelling;
use crate::{Body, Map, Name, Op, Region, Set, Value};
use std::fmt::Write;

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
    Word(Name),
}

pub(super) struct Names<'a> {
    entries: Vec<Option<Entry>>,
    /// The next number to give.
    numbers: u32,
    /// Every word given, if there are nested bodies that may have to avoid them.
    words: Option<Set<Name>>,
    outer: Option<&'a Names<'a>>,
}

struct Namer<'a, 'outer> {
    ir: &'a Body,
    ascii_only: bool,
    names: Names<'outer>,
    taken: Set<Name>,
    /// `taken`, in the order of claiming, so that a region can release its own.
    scope: Vec<Name>,
    next_suffix: Map<Name, u32>,
    ranks: u32,
}

impl<'a> Names<'a> {
    /// Upstream's lexer, which the generic form is for, reads ASCII only. The names of `outer` are avoided.
    pub(super) fn assign(ir: &Body, ascii_only: bool, outer: Option<&'a Names<'a>>) -> Names<'a> {
        let (entries, numbers) = (vec![None; ir.value_capacity()], outer.map_or(0, |outer| outer.numbers));
        let names =
            Names { entries, numbers, words: ir.nested_bodies().next().map(|_| Set::default()), outer };
        let (taken, scope, next_suffix) = Default::default();
        let mut namer = Namer { ir, ascii_only, names, taken, scope, next_suffix, ranks: 0 };
        namer.results(ir.root());
        ir.regions(ir.root()).iter().for_each(|&region| namer.region(region));
        namer.names
    }

    fn entry(&self, value: Value) -> Option<Entry> {
        *self.entries.get(value.index())?
    }

    fn is_outer(&self, word: Name) -> bool {
        let mut outers = std::iter::successors(self.outer, |names| names.outer);
        outers.any(|names| names.words.as_ref().is_some_and(|words| words.contains(&word)))
    }

    pub(super) fn write_results(&self, results: &[Value], out: &mut String) {
        let mut rest = results;
        while let Some(entry) = rest.first().and_then(|&first| self.entry(first)) {
            entry.label.write(out);
            let is_later_member = |&&value: &&Value| self.entry(value).is_some_and(|e| e.member > Some(0));
            let count = 1 + rest[1..].iter().take_while(is_later_member).count();
            if count > 1 {
                _ = write!(out, ":{count}");
            }
            rest = &rest[count..];
            out.push_str(if rest.is_empty() { "" } else { ", " });
        }
    }
}

impl Label {
    fn write(self, out: &mut String) {
        out.push('%');
        match self {
            Label::Number(number) => out.push_str(itoa::Buffer::new().format(number)),
            Label::Word(word) => out.push_str(&word),
        }
    }
}

impl Spelling for Names<'_> {
    fn rank(&self, value: Value) -> u32 {
        self.entry(value).map_or(0, |entry| entry.rank)
    }

    fn write_value(&self, value: Value, out: &mut String) {
        let Some(entry) = self.entry(value) else { return out.push_str("%<undefined>") };
        entry.label.write(out);
        if let Some(member) = entry.member {
            _ = write!(out, "#{member}");
        }
    }
}

impl Namer<'_, '_> {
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
            self.taken.remove(&name);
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
            Some(wish) => Label::Word(self.claim(self.legal(wish))),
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

    fn legal(&self, wish: Name) -> Name {
        let allowed = |c: char| {
            c.is_ascii_alphanumeric() || "_.$".contains(c) || (!self.ascii_only && c.is_alphabetic())
        };
        let starts_with_digit = wish.starts_with(|c: char| c.is_ascii_digit());
        if !starts_with_digit && wish.chars().all(allowed) {
            return wish;
        }
        let replaced = wish.chars().map(|c| if allowed(c) { c } else { '_' });
        starts_with_digit.then_some('_').into_iter().chain(replaced).collect::<String>().into()
    }

    fn claim(&mut self, wish: Name) -> Name {
        let mut name = wish;
        while self.names.is_outer(name) || !self.taken.insert(name) {
            let suffix = self.next_suffix.entry(wish).or_default();
            name = format!("{wish}_{suffix}").into();
            *suffix += 1;
        }
        self.scope.push(name);
        if let Some(words) = &mut self.names.words {
            words.insert(name);
        }
        name
    }
}

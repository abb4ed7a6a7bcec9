//! The names of values inside one isolated op.
//!
//! A use of a name that has no usable definition gets a stand-in value. That serves a forward
//! reference, and also a value whose op had an error, which must not cause further errors.

use super::bindings::{Binding, Bindings};
use super::regions::Labels;
use super::suggest;
use crate::file::File;
use crate::limits::MAX_ERRORS;
use crate::syntax::Token;
use terrace_ir::{Block, Body, Diagnostic, Loc, Map, Result, Type, Value, ValueDef, ensure, error};

struct StandIn {
    token: Token,
    value: Value,
    has_type: bool,
    /// Its op could not be built without knowing its type.
    needed_type: bool,
}

struct RegionState {
    start: u32,
    is_open: bool,
}

pub(crate) struct Scope<'a> {
    file: &'a File<'a>,
    pub ir: Body,
    /// Holds a name even after its region has closed, which makes closing free and errors better.
    bindings: Bindings<'a>,
    regions: Vec<RegionState>,
    current: u32,
    /// One for each use. They are the arguments of a block that is in no region.
    stand_ins: Vec<StandIn>,
    stand_in_block: Option<Block>,
    /// The stand-ins that wait for each name, in the order of the text.
    waiting: Map<&'a str, Vec<usize>>,
    /// The op that would have defined some of the names had an error.
    pub is_incomplete: bool,
    /// Those of the innermost region.
    pub labels: Labels<'a>,
}

/// Splits `%name#2` into `name` and 2.
fn split_use(text: &str) -> (&str, usize) {
    match text.bytes().rposition(|byte| !byte.is_ascii_digit()).filter(|&at| text.as_bytes()[at] == b'#') {
        Some(hash) => (&text[1..hash], text[hash + 1..].parse().unwrap_or(usize::MAX)),
        None => (&text[1..], 0),
    }
}

impl<'a> Scope<'a> {
    pub(crate) fn new(file: &'a File<'a>) -> Scope<'a> {
        let (ir, bindings, regions, stand_ins, waiting, labels) = Default::default();
        Scope {
            file,
            ir,
            bindings,
            regions,
            current: 0,
            stand_ins,
            stand_in_block: None,
            waiting,
            is_incomplete: false,
            labels,
        }
    }

    /// Makes room for about this many ops.
    pub(crate) fn reserve(&mut self, ops: usize) {
        self.ir.reserve(ops);
        self.bindings.reserve(ops);
    }

    /// Opens the region at an offset, and returns what [`Scope::close`] needs.
    pub(crate) fn open(&mut self, start: u32) -> u32 {
        self.regions.push(RegionState { start, is_open: true });
        std::mem::replace(&mut self.current, self.regions.len() as u32 - 1)
    }

    pub(crate) fn is_outermost(&self) -> bool {
        self.regions.len() == 1
    }

    pub(crate) fn close(&mut self, outer: u32) {
        self.regions[self.current as usize].is_open = false;
        self.current = outer;
    }

    /// The value that a use such as `%r#1` names.
    pub(crate) fn resolve(&mut self, token: Token) -> Result<Value> {
        let (name, member) = split_use(token.text(self.file.text));
        let binding = self.bindings.get(name).filter(|binding| self.regions[binding.region as usize].is_open);
        if let Some(&Binding { first: Some(first), count, .. }) = binding {
            return self.member(first, count, member, token);
        }
        if binding.is_none() && !self.is_incomplete {
            self.waiting.entry(name).or_default().push(self.stand_ins.len());
        }
        let block = *self.stand_in_block.get_or_insert_with(|| self.ir.new_block(&[]));
        let value = self.ir.add_argument(block, Type::none(), self.file.loc(token));
        self.stand_ins.push(StandIn { token, value, has_type: false, needed_type: false });
        Ok(value)
    }

    fn member(&self, first: Value, count: u32, member: usize, token: Token) -> Result<Value> {
        if member == 0 {
            return Ok(first);
        }
        match self.ir.def(first) {
            ValueDef::Result(op, position) if member < count as usize => {
                Ok(self.ir.results(op)[position as usize + member])
            }
            _ => {
                let text = token.text(self.file.text);
                let error =
                    error!(self.file.loc(token), "expected a result number below {count}, found `{text}`");
                Err(error.with_note(self.ir.value_loc(first), "defined here"))
            }
        }
    }

    /// Refuses a value, used at `loc`, that lacks the type that the text states.
    pub(crate) fn check_type(&mut self, value: Value, ty: Type, loc: Loc) -> Result<()> {
        if let ValueDef::Argument(block, position) = self.ir.def(value)
            && Some(block) == self.stand_in_block
            && !std::mem::replace(&mut self.stand_ins[position as usize].has_type, true)
        {
            self.ir.set_type(value, ty);
        }
        let found = self.ir.ty(value);
        if found == ty {
            return Ok(());
        }
        let text = loc.span().map(|(_, range)| &self.file.text[range]).filter(|text| text.starts_with('%'));
        let name = text.map_or_else(|| self.ir.show(&value).to_string(), str::to_string);
        let error = error!(loc, "expected a value of type {ty}, found {name} of type {found}");
        Err(error.with_note(self.ir.value_loc(value), "defined here"))
    }

    /// Marks the start of an op, for [`Scope::blame_unknown_types`].
    pub(crate) fn mark(&self) -> usize {
        self.stand_ins.len()
    }

    /// Says whether the op at a mark used a value of unknown type, and if so blames the op's failure on it.
    pub(crate) fn blame_unknown_types(&mut self, mark: usize, tokens: &[Token]) -> bool {
        let is_own = |token: Token| tokens.binary_search_by_key(&token.start, |own| own.start).is_ok();
        let unknown =
            self.stand_ins[mark..].iter_mut().filter(|stand_in| !stand_in.has_type && is_own(stand_in.token));
        unknown.map(|stand_in| stand_in.needed_type = true).count() > 0
    }

    /// Binds the name at `at` to `count` values from `first` on, or to nothing after an error.
    pub(crate) fn define(
        &mut self,
        name: &'a str,
        at: u32,
        first: Option<Value>,
        count: u32,
        errors: &mut Vec<Diagnostic>,
    ) {
        let file = self.file;
        let loc_at = |at: u32| file.span(at..at + 1 + name.len() as u32);
        let binding = Binding { first, count, at, region: self.current };
        match self.bindings.insert(name, binding) {
            Some(earlier) if self.regions[earlier.region as usize].is_open => {
                let error = match earlier.region == self.current {
                    true => error!(loc_at(at), "%{name} is defined twice"),
                    false => error!(
                        loc_at(at),
                        "%{name} hides a value of an enclosing region; give it another name"
                    ),
                };
                errors.extend(first.map(|_| error.with_note(loc_at(earlier.at), "first defined here")));
                // Which of the two a later use means is anyone's guess.
                earlier.first = None;
            }
            Some(out_of_scope) => *out_of_scope = binding,
            None => {}
        }
        if self.waiting.is_empty() {
            return;
        }
        let Some(waiting) = self.waiting.get_mut(name) else { return };
        let start = self.regions[self.current as usize].start;
        let inside = waiting.split_off(waiting.partition_point(|&at| self.stand_ins[at].token.start < start));
        for position in inside {
            let StandIn { token, needed_type, .. } = self.stand_ins[position];
            // Even if the definition failed too: it may have for want of that op, and then nothing else is reported.
            if needed_type {
                let (text, loc) = (token.text(file.text), file.loc(token));
                let error =
                    error!(loc, "{text} is used before its definition, by an op that needs to know its type");
                errors.push(error.with_note(loc_at(at), "defined here"));
            } else if let Some(first) = first {
                errors.extend(self.replace_stand_in(position, first, count).err());
            }
        }
    }

    fn replace_stand_in(&mut self, position: usize, first: Value, count: u32) -> Result<()> {
        let StandIn { token, value: stand_in, has_type, .. } = self.stand_ins[position];
        let (text, loc) = (token.text(self.file.text), self.file.loc(token));
        let value = self.member(first, count, split_use(text).1, token)?;
        if has_type {
            self.check_type(value, self.ir.ty(stand_in), loc)?;
        }
        self.ir.replace_uses(stand_in, value);
        Ok(())
    }

    /// Reports the first use of each name that was never defined.
    pub(crate) fn finish(self, errors: &mut Vec<Diagnostic>) -> Body {
        let mut undefined: Vec<_> = self.waiting.values().filter_map(|uses| uses.first().copied()).collect();
        undefined.sort_unstable();
        let undefined = undefined.into_iter().take(MAX_ERRORS + 1);
        errors.extend(undefined.map(|position| self.undefined(self.stand_ins[position].token)));
        self.ir
    }

    fn undefined(&self, token: Token) -> Diagnostic {
        let name = split_use(token.text(self.file.text)).0;
        let error = error!(self.file.loc(token), "%{name} is not defined");
        if let Some(&Binding { at, .. }) = self.bindings.get(name) {
            let loc = self.file.span(at..at + 1 + name.len() as u32);
            error.with_note(loc, "this one is visible only inside its own region")
        } else if let Some((left, right)) =
            name.split_once('-').filter(|(left, _)| self.bindings.get(left).is_some())
        {
            error.with_note(
                Loc::UNKNOWN,
                format!("a name may hold `-`; to subtract, write `%{left} - {right}`"),
            )
        } else if name.len() > 2 {
            suggest(error, "%", name, self.bindings.words())
        } else {
            error
        }
    }
}

/// The name that a definition such as `%x` gives.
pub(crate) fn defined_name<'a>(file: &File<'a>, token: Token) -> Result<&'a str> {
    let text = token.text(file.text);
    ensure!(
        !text.bytes().any(|byte| byte == b'#'),
        file.loc(token),
        "expected a name without a result number, found `{text}`"
    );
    Ok(&text[1..])
}

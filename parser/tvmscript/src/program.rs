//! A whole file: its functions, each read once and after those that it calls.

use crate::find::{Found, decorator, find, start_of};
use crate::limits::MAX_STEPS;
use crate::python::{Form, Statement};
use crate::settle::{Pending, settle};
use crate::{Imported, read};
use itertools::Itertools;
use terrace_dialects::builtin::Module;
use terrace_dialects::func::Func;
use terrace_ir::{
    Body, Diagnostic, Loc, Map, Name, Place, Result, Set, Severity, Source, Type, bail, error, recurse,
    verify,
};

pub(crate) struct Program {
    pub found: Found,
    /// The name of each function in the module.
    pub symbols: Vec<Name>,
    /// What is left of the work that expansions may cause.
    pub steps: usize,
    /// How deep evaluation is.
    pub depth: usize,
    /// How many of those levels are names from outside the function.
    pub deferred: usize,
    source: Source,
    states: Map<usize, State>,
    called: Set<usize>,
    diagnostics: Vec<Diagnostic>,
    said: Set<String>,
}

enum State {
    Reading,
    Read(Box<(Body, Pending)>),
    Refused(Diagnostic),
}

impl Program {
    pub(crate) fn new(source: Source, statements: &[Statement]) -> Program {
        let found = find(statements);
        let (symbols, steps) = (distinct_names(&found), MAX_STEPS + 8 * source.text().len());
        let (states, called, diagnostics, said) = Default::default();
        Program { found, symbols, steps, depth: 0, deferred: 0, source, states, called, diagnostics, said }
    }

    pub(crate) fn import(mut self, only: Option<&str>) -> Result<Imported, Vec<Diagnostic>> {
        let chosen = self.symbols.iter().position(|symbol| Some(symbol.as_str()) == only);
        if chosen.is_none() {
            for relax in self.found.relax_functions.clone() {
                self.warn(
                    relax.loc,
                    format!("`{}` is left out: Relax functions are not imported", relax.name),
                );
            }
        }
        if self.symbols.is_empty() {
            let message = "expected a function marked `@T.prim_func`, found none";
            self.diagnostics.push(error!(Loc::new(self.source, 0..0), "{message}"));
        }
        // Each refusal is kept with its function.
        chosen.map_or(0..self.symbols.len(), |one| one..one + 1).for_each(|function| _ = self.read(function));
        match self.assemble() {
            Some(module) => Ok(Imported { module, diagnostics: self.diagnostics }),
            None => Err(self.diagnostics),
        }
    }

    /// Says something once, however many places it applies to.
    pub(crate) fn say(&mut self, severity: Severity, loc: Loc, message: String) {
        if self.said.insert(message.clone()) {
            self.diagnostics.push(Diagnostic::new(severity, loc, message));
        }
    }

    pub(crate) fn warn(&mut self, loc: Loc, message: String) {
        self.say(Severity::Warning, loc, message);
    }

    /// The type of a function that is called at `loc`.
    pub(crate) fn callee(&mut self, function: usize, loc: Loc) -> Result<Type> {
        self.called.insert(function);
        if let Some(State::Reading) = self.states.get(&function) {
            bail!(loc, "cannot import a recursive call of `{}`", self.symbols[function]);
        }
        self.read(function)
    }

    fn read(&mut self, function: usize) -> Result<Type> {
        if !self.states.contains_key(&function) {
            self.states.insert(function, State::Reading);
            let outcome = recurse(|| read::function(self, function));
            self.states
                .insert(function, outcome.map_or_else(State::Refused, |read| State::Read(read.into())));
        }
        match &self.states[&function] {
            State::Read(read) => Ok(Func::of(&read.0).expect("it is a function").function_type(&read.0)),
            State::Refused(fault) => Err(fault.clone()),
            State::Reading => unreachable!("a recursive call is refused"),
        }
    }

    /// The checked module, unless there is an error among the diagnostics.
    fn assemble(&mut self) -> Option<Body> {
        let (mut module, mut unsettled) = (Module::empty(Loc::new(self.source, 0..0)), Vec::new());
        for (function, state) in std::mem::take(&mut self.states).into_iter().sorted_by_key(|entry| entry.0) {
            match state {
                State::Read(read) => {
                    let (mut body, pending) = *read;
                    // Every function of a Relax module is private, and those are what a user wants of it.
                    if self.called.contains(&function) && self.is_private(function) {
                        Func::of(&body)?.set_sym_visibility(&mut body, Some("private".into()));
                    }
                    let op = module.adopt(body);
                    module.insert(op, Place::End(module.entry()?));
                    unsettled.push((op, pending));
                }
                State::Refused(fault) if !self.diagnostics.contains(&fault) => self.diagnostics.push(fault),
                _ => {}
            }
        }
        self.require(verify(&module).err().into_iter().flatten().filter(|_| !self.has_failed()).collect())?;
        for (op, pending) in unsettled {
            let settled = settle(module.nested_mut(op)?, &pending, &mut self.diagnostics);
            self.diagnostics.extend(settled.err());
        }
        self.require(Vec::new())?;
        self.require(terrace_analysis::check_imported(&module).err().unwrap_or_default())?;
        Some(module)
    }

    fn has_failed(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    fn require(&mut self, faults: Vec<Diagnostic>) -> Option<()> {
        self.diagnostics.extend(faults);
        self.diagnostics.sort_by_key(|diagnostic| start_of(diagnostic.loc()));
        (!self.has_failed()).then_some(())
    }

    fn is_private(&self, function: usize) -> bool {
        self.option(function, "private").is_some_and(|value| matches!(value, Form::Bool(true)))
    }

    /// A keyword argument of a function's `@T.prim_func(...)`.
    pub(crate) fn option(&self, function: usize, name: &str) -> Option<&Form> {
        let marker = decorator(&self.found.functions[function].definition, &["prim_func"])?;
        let Form::Call(_, arguments) = &marker.is else { return None };
        arguments.iter().find(|(keyword, _)| keyword.is_some_and(|it| it == name)).map(|(_, value)| &value.is)
    }
}

/// A function keeps its name. Those that share one get their class's or function's before it, and
/// then a number.
fn distinct_names(found: &Found) -> Vec<Name> {
    let counts = found.functions.iter().map(|function| function.definition.name).counts();
    let (mut taken, mut suffixes) = (Set::default(), Map::<Name, usize>::default());
    taken.extend(counts.iter().filter(|&(_, &count)| count == 1).map(|(&name, _)| name));
    let name_of = |function: &crate::find::PrimFunc| {
        let own = function.definition.name;
        if counts[&own] == 1 {
            return own;
        }
        let wish = function.owner.map_or(own, |owner| format!("{owner}_{own}").into());
        let (mut name, suffix) = (wish, suffixes.entry(wish).or_default());
        while !taken.insert(name) {
            *suffix += 1;
            name = format!("{wish}_{suffix}").into();
        }
        name
    };
    found.functions.iter().map(name_of).collect()
}

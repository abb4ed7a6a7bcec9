//! The functions that an emitter translates.

use super::{Entry, Invoke};
use crate::func::{self, Func};
use crate::tir::{self, BufferType};
use itertools::Itertools;
use terrace::syntax::Parameter;
use terrace::{Body, Loc, Op, Result, Set, Symbol, Symbols, bail, ensure};

/// A module's entry points.
pub fn entries(module: &Body) -> impl Iterator<Item = (&Body, Entry)> {
    module.nested_bodies().filter_map(|(_, ir)| Some((ir, ir.cast(ir.root())?)))
}

/// The function of the module that an op calls, if it calls one.
pub fn callee_of(ir: &Body, op: Op) -> Option<Symbol> {
    let is_call = ir.is::<tir::Call>(op) || ir.is::<func::Call>(op) || ir.is::<Invoke>(op);
    (is_call || ir.is::<super::Tasks>(op)).then(|| Symbol::from_attr(ir.attr(op, "callee")?))?
}

/// The functions that the entry points reach, each after those that it calls. Recursion is refused in
/// the name of `target`, since nothing would bound the stack that it takes.
pub fn kernels<'a>(symbols: &Symbols<'a>, target: &str) -> Result<Vec<(&'a Body, Func)>> {
    reached(symbols, target, entries(symbols.module()).flat_map(|(ir, _)| calls(ir)), Set::default())
}

/// The same for the functions that `roots` name at their places, without those that are `done` or that only they reach.
pub fn reached<'a>(
    symbols: &Symbols<'a>,
    target: &str,
    mut roots: impl Iterator<Item = (Symbol, Loc)>,
    done: Set<Symbol>,
) -> Result<Vec<(&'a Body, Func)>> {
    let mut search = Search { symbols, target, path: Vec::new(), done, found: Vec::new() };
    roots.try_for_each(|(name, loc)| search.add(name, loc))?;
    Ok(search.found)
}

fn calls(ir: &Body) -> impl Iterator<Item = (Symbol, Loc)> {
    ir.pre_order(ir.root()).filter_map(|op| Some((callee_of(ir, op)?, ir.loc(op))))
}

struct Search<'s, 'a> {
    symbols: &'s Symbols<'a>,
    target: &'s str,
    path: Vec<Symbol>,
    done: Set<Symbol>,
    found: Vec<(&'a Body, Func)>,
}

impl Search<'_, '_> {
    fn add(&mut self, name: Symbol, loc: Loc) -> Result<()> {
        if self.done.contains(&name) {
            return Ok(());
        }
        if let Some(start) = self.path.iter().position(|&outer| outer == name) {
            let cycle = self.path[start..].iter().join(" calls ");
            bail!(loc, "the {} target does not compile recursion: {cycle} calls {name}", self.target);
        }
        let (ir, func) = func::callee(self.symbols, name, loc)?;
        ensure!(
            func.entry(ir).is_some(),
            loc,
            "expected a function with a body, found that {name} is only declared"
        );
        if let Some(buffer) = func.result_types(ir).iter().find(|&&ty| BufferType::is(ty)) {
            bail!(
                ir.loc(func),
                "expected numbers or vectors as results, as storage ends with its block, found {buffer}"
            );
        }
        self.path.push(name);
        calls(ir).try_for_each(|(callee, loc)| terrace::recurse(|| self.add(callee, loc)))?;
        self.path.pop();
        self.done.insert(name);
        self.found.push((ir, func));
        Ok(())
    }
}

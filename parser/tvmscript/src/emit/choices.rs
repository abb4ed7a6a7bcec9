//! `T.if_then_else` and `T.Select`, each in the plainest form that touches only what it may.

use super::{Emitter, Guard};
use crate::term::Term;
use terrace_dialects::arith::{AndI, Select};
use terrace_dialects::tir::{Holds, If, Load, Yield};
use terrace_ir::{Block, Loc, Op, Place, Result, Traits, Type, TypedOp, Value};

impl Emitter {
    pub(super) fn choice(
        &mut self,
        test: &Term,
        mut sides: [&Term; 2],
        is_lazy: bool,
        loc: Loc,
    ) -> Result<Value> {
        // A select on indices often keeps a subscript in range, and reading less is always allowed.
        let may_skip = is_lazy || !test.holds.data;
        if !may_skip || !sides.iter().any(|side| side.holds.effect) {
            let (test, then, otherwise) = (self.value(test)?, self.value(sides[0])?, self.value(sides[1])?);
            return Ok(self.select(test, then, otherwise, loc));
        }
        let negated = if sides[0].holds.effect { None } else { self.conditions(test, false)? };
        let guard = match negated {
            Some(conditions) => {
                sides.reverse();
                Guard { conditions, rest: None }
            }
            None => self.guard(test)?,
        };
        let [(then, taken), (otherwise, other)] = [self.apart(sides[0])?, self.apart(sides[1])?];
        let load = self.ir.defined_by::<Load>(taken).filter(|load| load.guard(&self.ir).is_empty());
        match (&self.effects(then)[..], &self.effects(otherwise)[..], load) {
            ([], [], _) => {
                self.splice([then, otherwise]);
                let test = self.truth(&guard, loc);
                Ok(self.select(test, taken, other, loc))
            }
            (&[only], [], Some(load))
                if only == load.op() && guard.rest.is_none() && !guard.conditions.is_empty() =>
            {
                let (buffer, at) = (load.buffer(&self.ir), load.indices(&self.ir));
                self.ir.erase(load);
                self.splice([then, otherwise]);
                let state = Load::state(&mut self.ir, buffer, &at, &guard.conditions, Some(other));
                Ok(self.add(state, sides[0].loc))
            }
            _ => {
                let (ty, builder) = (self.ir.ty(taken), &mut self.builder(loc));
                Yield::build(&mut builder.inside(then), &[taken]);
                Yield::build(&mut builder.inside(otherwise), &[other]);
                let branch = If::build(builder, guard.rest, &guard.conditions, then, Some(otherwise), &[ty]);
                Ok(branch.results(builder)[0])
            }
        }
    }

    fn select(&mut self, test: Value, then: Value, otherwise: Value, loc: Loc) -> Value {
        self.op(Select::op_name(), &[test, then, otherwise], self.ir.ty(then), loc)
    }

    fn truth(&mut self, guard: &Guard, loc: Loc) -> Value {
        if let (Some(rest), []) = (guard.rest, &guard.conditions[..]) {
            return rest;
        }
        let state = Holds::state(&mut self.ir, &guard.conditions);
        let holds = self.add(state, loc);
        guard.rest.map_or(holds, |rest| self.op(AndI::op_name(), &[holds, rest], Type::bool(), loc))
    }

    /// Computes a term in a block of its own, which may use what has been computed here.
    fn apart(&mut self, term: &Term) -> Result<(Block, Value)> {
        let (block, known) = (self.ir.new_block(&[]), self.recent.len());
        let place = std::mem::replace(&mut self.place, Place::End(block));
        let value = self.value(term);
        self.place = place;
        self.forget_since(if term.holds.call { 0 } else { known });
        Ok((block, value?))
    }

    fn effects(&self, block: Block) -> Vec<Op> {
        self.ir.ops(block).filter(|&op| !self.ir.has(op, Traits::PURE)).collect()
    }

    fn splice(&mut self, blocks: [Block; 2]) {
        blocks.into_iter().for_each(|block| self.ir.move_ops(block, self.place));
    }
}

//! Loops, branches and assertions inside a vector loop.

use super::Mask;
use super::lanes::{Lanes, both};
use crate::low::calculate::Calculate;
use terrace_dialects::Combiner;
use terrace_dialects::arith::{self, OrI, Select};
use terrace_dialects::tir::{Assert, For, If, Reduce, Yield};
use terrace_ir::{Block, Builder, Cond, Place, Result, Traits, Type, Value, ensure};

impl Lanes {
    pub(super) fn inner_loop(&mut self, builder: &mut Builder<'_>, inner: For, mask: Mask) -> Result<()> {
        let (lower, upper) = (self.expr(&inner.lower(builder)), self.expr(&inner.upper(builder)));
        let (variable, kind) = (inner.variable(builder), inner.kind(builder));
        let is_shared = !self.varies(&lower) && !self.varies(&upper);
        ensure!(is_shared, builder.loc, "the bounds of {} differ between lanes", builder.show(&variable));
        let (name, body) = (builder.value_name(variable), inner.body(builder));
        let copy = For::empty(builder, name, lower, upper);
        copy.set_kind(builder, kind);
        copy.inherit_directives(builder, inner);
        copy.set_assume_independent(builder, kind.is_concurrent());
        self.uniform.insert(variable, copy.variable(builder));
        self.block(&mut builder.inside(copy.body(builder)), body, mask)
    }

    pub(super) fn branch(&mut self, builder: &mut Builder<'_>, branch: If, mask: Mask) -> Result<()> {
        let (results, then, otherwise) =
            (branch.results(builder).to_vec(), branch.then(builder), branch.otherwise(builder));
        let types = results.iter().map(|&result| self.widen(builder, builder.ty(result)));
        let types = types.collect::<Result<Vec<_>>>()?;
        let guard = self.conditions(&branch.guard(builder));
        let (varying, shared): (Vec<_>, Vec<_>) =
            guard.iter().cloned().partition(|cond| self.varies(&cond.expr));
        let condition = branch.condition(builder);
        let lane_condition = condition.filter(|condition| self.varying.contains_key(condition));
        let shared_condition =
            condition.filter(|_| lane_condition.is_none()).map(|it| self.uniform.value(it));

        let values = if varying.is_empty() && lane_condition.is_none() {
            let then = self.region(builder, |lanes, inside| lanes.yielding(inside, then, mask))?;
            let otherwise =
                otherwise.map(|block| self.region(builder, |it, inside| it.yielding(inside, block, mask)));
            let copy = If::build(builder, shared_condition, &shared, then, otherwise.transpose()?, &types);
            copy.results(builder).to_vec()
        } else if let Some(otherwise) = otherwise {
            let taken = self.truth(builder, condition, &guard)?;
            let (on, skipped) = (both(builder, mask, taken), builder.not(taken));
            let off = both(builder, mask, skipped);
            let (yes, no) =
                (self.masked(builder, then, on, &types)?, self.masked(builder, otherwise, off, &types)?);
            yes.into_iter().zip(no).map(|(yes, no)| Select::emit(builder, taken, yes, no)).collect()
        } else {
            let mut place = builder.place();
            if shared_condition.is_some() || !shared.is_empty() {
                let outer = builder.new_block(&[]);
                If::build(builder, shared_condition, &shared, outer, None, &[]);
                place = Place::End(outer);
            }
            let inside = &mut builder.at(place);
            let taken = self.truth(inside, lane_condition, &varying)?;
            let on = both(inside, mask, taken);
            self.masked(inside, then, on, &[])?
        };
        results.into_iter().zip(values).for_each(|(result, value)| self.define(builder, result, value));
        Ok(())
    }

    /// It fails if any lane that is on fails.
    pub(super) fn assertion(
        &mut self,
        builder: &mut Builder<'_>,
        assertion: Assert,
        mask: Mask,
    ) -> Result<()> {
        let (condition, message) = (assertion.condition(builder), assertion.message(builder));
        let mut passes = self.vector(builder, condition)?;
        if let Some(mask) = mask {
            let off = builder.not(mask);
            passes = OrI::emit(builder, passes, off);
        }
        let all = Reduce::emit(builder, Combiner::And, passes, Type::bool());
        Assert::build(builder, all, message);
        Ok(())
    }

    /// The lanes in which an original condition and a rewritten guard hold.
    fn truth(&self, builder: &mut Builder<'_>, condition: Option<Value>, guard: &[Cond]) -> Result<Value> {
        let condition = condition.map(|condition| self.vector(builder, condition)).transpose()?;
        Ok(self.mask_of(builder, guard, condition)?.expect("a part of the test varies"))
    }

    /// Emits a block, and returns the vectors of what it yields.
    fn yielding(&mut self, builder: &mut Builder<'_>, block: Block, mask: Mask) -> Result<Vec<Value>> {
        self.block(builder, block, mask)?;
        let exit = builder.last_op(block).and_then(|last| builder.cast::<Yield>(last));
        let yielded = exit.map_or(Vec::new(), |exit| exit.values(builder).to_vec());
        yielded.into_iter().map(|value| self.vector(builder, value)).collect()
    }

    /// Emits a block under a mask that may have no lane on. Unless it is pure, it is then skipped.
    fn masked(
        &mut self,
        builder: &mut Builder<'_>,
        block: Block,
        mask: Value,
        types: &[Type],
    ) -> Result<Vec<Value>> {
        if builder.ops(block).all(|op| builder.has(op, Traits::PURE)) {
            return self.yielding(builder, block, Some(mask));
        }
        let any = Reduce::emit(builder, Combiner::Or, mask, Type::bool());
        let then = self.region(builder, |lanes, inside| lanes.yielding(inside, block, Some(mask)))?;
        let unused = |_: &mut Lanes, inside: &mut Builder<'_>| {
            Ok(types.iter().map(|&ty| arith::zero(inside, ty)).collect())
        };
        let otherwise = (!types.is_empty()).then(|| self.region(builder, unused)).transpose()?;
        Ok(If::build(builder, Some(any), &[], then, otherwise, types).results(builder).to_vec())
    }

    /// A new block for a `tir.if`, which yields what `fill` returns.
    pub(super) fn region(
        &mut self,
        builder: &mut Builder<'_>,
        fill: impl FnOnce(&mut Lanes, &mut Builder<'_>) -> Result<Vec<Value>>,
    ) -> Result<Block> {
        let block = builder.new_block(&[]);
        let inside = &mut builder.inside(block);
        let values = fill(self, inside)?;
        if !values.is_empty() {
            Yield::build(inside, &values);
        }
        Ok(block)
    }
}

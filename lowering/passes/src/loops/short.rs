//! Sparing tiny calls the cost of a team of threads.

use super::tasks::iterations_of_a_task;
use terrace_dialects::tir::{For, If, LoopKind};
use terrace_ir::{Body, Builder, Cond, Mapping, Place};
use terrace_rewrite::pass;

/// A longer body is not worth a second copy, and hides more of the team's cost.
const MAX_OPS: usize = 64;

pass! {
    /// Gives each short innermost parallel loop of unknown extent a serial copy, for when it has too few
    /// iterations to repay a team. OpenMP's pragma would set one up even for a single iteration.
    pub static VERSION_SHORT_LOOPS = Function("version-short-loops", |ir, _| {
        ir.all::<For>(ir.root()).into_iter().for_each(|each| version(ir, each));
        Ok(())
    });
}

fn version(ir: &mut Body, each: For) {
    let is_candidate = each.kind(ir) == LoopKind::Parallel
        && each.extent(ir).as_constant().is_none()
        && ir.pre_order(each.op()).nth(MAX_OPS).is_none()
        && !ir.pre_order(each.op()).skip(1).any(|op| ir.is::<For>(op));
    if !is_candidate {
        return;
    }
    let several = Cond::gt(each.extent(ir), iterations_of_a_task(ir, each).unwrap_or(1.into()));
    let branch = If::guarded(&mut Builder::before(ir, each), &[several]);
    let (otherwise, copy) = (branch.ensure_otherwise(ir), ir.clone_op(each.op(), &mut Mapping::default()));
    ir.insert(copy, Place::End(otherwise));
    ir.cast::<For>(copy).expect("a copy of a loop").set_kind(ir, LoopKind::Serial);
    ir.insert(each.op(), Place::End(branch.then(ir)));
}

//! Loops that are bound to a GPU's threads. Unlike other concurrent loops, one may carry a reduction.

use crate::dependence::{carried, carried_among};
use crate::{Access, Conflict, Update, accesses, resolve};
use itertools::Itertools;
use terrace_dialects::Combiner;
use terrace_dialects::arith::{AddF, FastMath, MulF};
use terrace_dialects::tir::{self, For, LoopKind, storage_of};
use terrace_ir::{Body, Diagnostic, Loc, Op};

/// 0, 1 or 2 for `thread_x`, `thread_y` or `thread_z`.
pub fn thread_axis(kind: LoopKind) -> Option<usize> {
    [LoopKind::ThreadX, LoopKind::ThreadY, LoopKind::ThreadZ].iter().position(|&axis| axis == kind)
}

/// 0, 1 or 2 for `block_x`, `block_y` or `block_z`.
pub fn block_axis(kind: LoopKind) -> Option<usize> {
    [LoopKind::BlockX, LoopKind::BlockY, LoopKind::BlockZ].iter().position(|&axis| axis == kind)
}

fn reduces_over(ir: &Body, block: tir::Block, each: For) -> bool {
    block.reduce(ir).iter().any(|binding| resolve(ir, binding).uses(each.variable(ir)))
}

/// An error, at `loc`, if the iterations of the loop may conflict in a way that `kind` rules out.
pub fn claim_conflict(ir: &Body, each: For, kind: LoopKind, loc: Loc, message: &str) -> Option<Diagnostic> {
    if thread_axis(kind).is_some() && combined_updates(ir, each).is_some() {
        return None;
    }
    let is_excused = |both: &Conflict<'_>| is_declared(ir, each, kind, both);
    carried_among(ir, each, accesses(ir, each.op()), is_excused, |both| both.refuse(loc, message))
}

/// The conflicts among these accesses that the loop's kind rules out, and that may happen all the same.
pub fn unproved_conflicts<'a>(
    ir: &'a Body,
    each: For,
    all: &'a [Access],
) -> impl Iterator<Item = Conflict<'a>> {
    carried(ir, each, all, move |both| is_declared(ir, each, each.kind(ir), both))
}

/// Whether a conflict is that of a reduction across threads.
fn is_declared(ir: &Body, each: For, kind: LoopKind, both: &Conflict<'_>) -> bool {
    thread_axis(kind).is_some() && both.common_block().is_some_and(|block| reduces_over(ir, block, each))
}

/// The thread loops across which a block reduces, outermost first.
pub fn threads_reduced_over(ir: &Body, block: tir::Block) -> Vec<For> {
    let is_crossed = |&each: &For| {
        thread_axis(each.kind(ir)).is_some()
            && reduces_over(ir, block, each)
            && carried_among(ir, each, accesses(ir, block.op()), |_| false, |_| ()).is_some()
    };
    let mut loops =
        ir.ancestors(block.op()).filter_map(|op| ir.cast::<For>(op)).filter(is_crossed).collect_vec();
    loops.reverse();
    loops
}

/// The updates of a thread loop that only combines: each iteration loads a term for each of some
/// fixed elements, and adds it in by an op that may be regrouped. A guarded load gives the identity.
pub fn combined_updates(ir: &Body, each: For) -> Option<Vec<Update>> {
    thread_axis(each.kind(ir))?;
    let is_fixed = |op: Op, values: &[terrace_ir::Value]| {
        ir.parent(op) == Some(each.op())
            && values.iter().all(|&value| !ir.is_defined_inside(value, each.op()))
    };
    let update = |store: tir::Store| {
        let combine = ir.defining_op(store.value(ir))?;
        let (combiner, &[a, b]) = (Combiner::of(ir, combine)?, ir.operands(combine)) else { return None };
        let (a, b) = (ir.defined_by::<tir::Load>(a)?, ir.defined_by::<tir::Load>(b)?);
        let (load, term) = if a.buffer(ir) == store.buffer(ir) { (a, b) } else { (b, a) };
        let is_exact = !ir.is::<AddF>(combine) && !ir.is::<MulF>(combine);
        let identity = combiner.identity(ir.ty(term.result(ir)));
        let is_update = (load.buffer(ir), load.indices(ir)) == (store.buffer(ir), store.indices(ir))
            && load.guard(ir).is_empty()
            && is_fixed(load.op(), ir.operands(load.op()))
            && is_fixed(term.op(), ir.plain_operands(term.op()))
            && term.otherwise(ir).is_none_or(|otherwise| ir.constant(otherwise) == Some(identity))
            && (is_exact || FastMath::of(ir, combine).contains(FastMath::REASSOC));
        let update = Update { load, combine, combiner, term: term.result(ir), store };
        is_update.then_some((update, [store.buffer(ir), term.buffer(ir)]))
    };
    let stores = ir.ops(each.body(ir)).filter_map(|op| ir.cast::<tir::Store>(op));
    let (updates, buffers): (Vec<_>, Vec<_>) =
        stores.map(update).collect::<Option<Vec<_>>>()?.into_iter().unzip();
    let are_apart = buffers.into_iter().flatten().map(|buffer| storage_of(ir, buffer)).all_unique();
    (!updates.is_empty() && are_apart && ir.ops(each.body(ir)).count() == 4 * updates.len())
        .then_some(updates)
}

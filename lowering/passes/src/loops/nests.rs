//! Questions about loop nests that several passes ask.

use terrace_analysis::combined_updates;
use terrace_dialects::tir::{Block, For, LoopKind};
use terrace_ir::{Body, Op, Result, bail, error, recurse};

/// Marks each concurrent loop `assume_independent`. The claims were proved on the input, from axis
/// tags and subscripts that the caller is about to take away. A thread loop that only combines
/// makes no such claim.
pub(super) fn keep_claims(ir: &mut Body) {
    for each in ir.all::<For>(ir.root()) {
        if each.kind(ir).is_concurrent() && combined_updates(ir, each).is_none() {
            each.set_assume_independent(ir, true);
        }
    }
}

/// The loops of one kind, each after those that it holds.
pub(super) fn loops_of_kind(ir: &Body, kind: LoopKind) -> Vec<For> {
    let loops = ir.post_order(ir.root()).into_iter().filter_map(|op| ir.cast::<For>(op));
    loops.filter(|each| each.kind(ir) == kind).collect()
}

/// Whether the loop will become straight code.
pub(super) fn is_expanded(ir: &Body, each: For) -> bool {
    matches!(each.kind(ir), LoopKind::Vector | LoopKind::Unroll)
}

/// How often a loop runs, if that is a constant.
pub(super) fn trip_count(ir: &Body, each: For) -> Option<u64> {
    Some(each.extent(ir).as_constant()?.max(0) as u64)
}

/// The trip count of a loop that is about to become straight code, or the reason why it cannot.
pub(super) fn expandable_trip_count(ir: &Body, each: For, limit: &str) -> Result<u64> {
    let (kind, variable) = (each.kind(ir), ir.show(&each.variable(ir)));
    let Some(count) = trip_count(ir, each) else {
        let extent = ir.show(&each.extent(ir));
        bail!(
            ir.loc(each),
            "expected a constant extent for the {kind} loop {variable}, within the limit of {limit}, found {extent}"
        );
    };
    if let Some(block) = ir.pre_order(each.op()).find_map(|op| ir.cast::<Block>(op)) {
        let refusal = error!(
            ir.loc(each),
            "expected no block in the {kind} loop {variable}, found \"{}\": run --lower-blocks first",
            block.name(ir)
        );
        return Err(refusal.with_note(ir.loc(block), "the block is here"));
    }
    Ok(count)
}

/// The number of ops that an op is once its unrolled loops have been expanded.
pub(super) fn unrolled_size(ir: &Body, op: Op) -> u64 {
    let inner = ir.blocks_of(op).flat_map(|block| ir.ops(block));
    let size = inner.fold(0u64, |size, inner| size.saturating_add(recurse(|| unrolled_size(ir, inner))));
    match ir.cast::<For>(op).filter(|each| each.kind(ir) == LoopKind::Unroll) {
        Some(each) => size.max(1).saturating_mul(trip_count(ir, each).unwrap_or(1)),
        None => size.saturating_add(1),
    }
}

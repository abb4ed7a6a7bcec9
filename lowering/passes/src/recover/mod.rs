//! Finds in imported loops the blocks that the automatic rules schedule.
//!
//! A nest is [separated](separate) into perfect nests, each of those becomes a [block](blocks) whose
//! axes are spatial or reduced by proof, and a fill before a reduction becomes its [init]. A nest
//! that does not come out that way is left as it was, and its outermost independent loops run in parallel.

mod blocks;
mod independence;
mod init;
mod separate;

use independence::{Independence, independence};
use terrace_analysis::Facts;
use terrace_dialects::tir::{Block, For, If, LoopKind, Store};
use terrace_ir::{Body, Op, Result};

/// Below this many stores, starting threads costs more than it saves.
const MIN_PARALLEL_WORK: i64 = 1 << 16;

/// The loops come in serial, and marked `assume_independent` where the source says so. Such a claim
/// is refused if it is false.
pub fn recover(ir: &mut Body) -> Result<()> {
    let root = ir.root();
    remove_dead_ops(ir, root);
    ir.all::<For>(root).into_iter().try_for_each(|each| check_claim(ir, each))?;
    recover_nests(ir, outermost_loops(ir, root));
    for each in
        ir.all::<For>(root).into_iter().filter(|each| each.kind(ir) == LoopKind::Serial).collect::<Vec<_>>()
    {
        each.set_assume_independent(ir, false);
    }
    Ok(())
}

/// Does it for some nests of serial loops.
pub fn recover_nests(ir: &mut Body, tops: Vec<For>) {
    let taken = ir.all::<Block>(ir.root()).into_iter().map(|block| block.name(ir));
    let (mut names, mut formed) = (taken.collect(), Vec::new());
    for top in tops {
        let attempt = |ir: &mut Body| {
            let nests = is_alone(ir, top).then(|| separate::separate(ir, top)).flatten().ok_or(())?;
            nests.into_iter().map(|nest| blocks::form_block(ir, nest)).collect::<Option<Vec<_>>>().ok_or(())
        };
        match ir.transaction(attempt) {
            Ok(blocks) => formed.extend(blocks),
            Err(()) => run_in_parallel(ir, top, is_alone(ir, top)),
        }
    }
    formed.iter().for_each(|&block| _ = init::absorb_fills(ir, block));
    formed.retain(|&block| !ir.is_erased(block.into()));
    formed.into_iter().rev().for_each(|block| blocks::name_block(ir, block, &mut names));
}

fn is_alone(ir: &Body, top: For) -> bool {
    ir.ancestors(top.into()).all(|outer| outer == ir.root() || ir.is::<If>(outer))
}

/// Unlike `--cse`, this leaves each constant in the nest that uses it.
fn remove_dead_ops(ir: &mut Body, holder: Op) {
    for op in ir.walk(holder).into_iter().skip(1).rev() {
        if terrace_rewrite::is_removable(ir, op) {
            ir.erase(op);
        }
    }
}

/// A claim that passes is proved, or can be neither proved nor refuted.
fn check_claim(ir: &Body, each: For) -> Result<()> {
    match each.assume_independent(ir).then(|| independence(ir, each, each.into())) {
        Some(Independence::Refuted(conflict)) => Err(conflict),
        _ => Ok(()),
    }
}

/// The loops inside an op that no other loop inside it holds.
fn outermost_loops(ir: &Body, holder: Op) -> Vec<For> {
    let inner = ir.blocks_of(holder).flat_map(|block| ir.ops(block));
    inner
        .flat_map(|op| ir.cast::<For>(op).map_or_else(|| outermost_loops(ir, op), |each| vec![each]))
        .collect()
}

fn run_in_parallel(ir: &mut Body, each: For, is_alone: bool) {
    // Work of unknown size is worth threads, unless it is one loop that another starts many times.
    let is_worthwhile = work(ir, each)
        .map_or(is_alone || ir.all::<For>(each.into()).len() > 1, |work| work >= MIN_PARALLEL_WORK);
    if !is_worthwhile && !each.assume_independent(ir) {
        // A loop further in may still be claimed.
        let inside = outermost_loops(ir, each.into());
        return inside.into_iter().for_each(|inner| run_in_parallel(ir, inner, false));
    }
    match independence(ir, each, each.into()) {
        found @ (Independence::Proved | Independence::Assumed) => {
            each.set_kind(ir, LoopKind::Parallel);
            each.set_assume_independent(ir, matches!(found, Independence::Assumed));
        }
        _ => outermost_loops(ir, each.into()).into_iter().for_each(|inner| run_in_parallel(ir, inner, false)),
    }
}

/// The most stores that a loop makes, if that is a constant.
fn work(ir: &Body, each: For) -> Option<i64> {
    let count = |store: Store| {
        let loops = ir
            .ancestors(store.into())
            .take_while(|&op| ir.contains(each.into(), op))
            .filter_map(|op| ir.cast::<For>(op));
        let most = |inner: For| Facts::at(ir, inner.into()).range(&inner.extent(ir)).max;
        loops.map(most).try_fold(1i64, |all, most| Some(all.saturating_mul(most?.max(0))))
    };
    ir.all::<Store>(each.into())
        .into_iter()
        .try_fold(0i64, |all, store| Some(all.saturating_add(count(store)?)))
}

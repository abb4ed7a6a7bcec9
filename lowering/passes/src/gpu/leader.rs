//! Code that several threads reach, because some thread loop is not around it. All of them run what
//! they need: reads, and writes to buffers of their own. The first of them runs the rest.

use super::layout::{Layout, thread_loop};
use super::storage::scope_of;
use super::{holds_meeting, new_loop};
use itertools::Itertools;
use terrace_analysis::accesses;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{Alloc, LoopKind, Scope};
use terrace_ir::{Block, Body, Builder, Op, Place, Traits, recurse};

const THREAD_KINDS: [LoopKind; 3] = [LoopKind::ThreadX, LoopKind::ThreadY, LoopKind::ThreadZ];

/// Puts such writes, with what only they need, in thread loops that run once.
pub(super) fn give_writes_to_leaders(ir: &mut Body, launch: Launch) {
    let (layout, mut runs) = (Layout::of(ir, launch), Vec::new());
    find_runs(ir, launch, launch.body(ir), &layout, &mut runs);
    for run in runs {
        let team = layout.team(ir, ir.parent(run[0]).expect("it is in a launch"));
        // A nest of its own may get any shape, so it is bound along every axis.
        let axes = if team.shape.is_some() { team.free } else { vec![0, 1, 2] };
        let (mut place, loc) = (Place::After(run[0]), ir.loc(run[0]));
        for axis in axes {
            let once = new_loop(&mut Builder::new(ir, place, loc), THREAD_KINDS[axis], None, 1.into());
            place = Place::End(once.body(ir));
        }
        run.into_iter().rev().for_each(|op| ir.insert(op, place));
    }
}

/// Each run lists its ops from the last to the first.
fn find_runs(ir: &Body, launch: Launch, block: Block, layout: &Layout, runs: &mut Vec<Vec<Op>>) {
    if layout.team(ir, ir.owner(block).expect("it is in a launch")).free.is_empty() {
        return;
    }
    let mut run: Vec<Op> = Vec::new();
    for op in ir.ops(block).collect_vec().into_iter().rev() {
        let mut users = ir.results(op).iter().flat_map(|&result| ir.users(result));
        let serves_run =
            users.all(|user| ir.ancestor_in(block, user).is_some_and(|user| run.contains(&user)));
        let is_wanted = !run.is_empty() || ir.effects(op).writes;
        if is_wanted && serves_run && !ir.is::<Alloc>(op) && !is_for_all(ir, launch, op) {
            run.push(op);
        } else if !ir.has(op, Traits::PURE) && !ir.is::<Alloc>(op) {
            runs.extend((!run.is_empty()).then(|| std::mem::take(&mut run)));
            ir.blocks_of(op).for_each(|inner| recurse(|| find_runs(ir, launch, inner, layout, runs)));
        }
    }
    runs.extend((!run.is_empty()).then_some(run));
}

fn is_for_all(ir: &Body, launch: Launch, op: Op) -> bool {
    let is_own = |storage| {
        scope_of(ir, storage) == Scope::Local
            && ir.is_defined_inside(storage, launch.op())
            && !ir.is_defined_inside(storage, op)
    };
    holds_meeting(ir, op)
        || ir.pre_order(op).any(|inner| thread_loop(ir, inner).is_some())
        || accesses(ir, op).iter().any(|access| access.writes && access.storage(ir).is_some_and(is_own))
}

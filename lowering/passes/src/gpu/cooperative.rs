//! Shared buffers that are allocated inside thread loops. Taken serially, each thread fills a copy
//! of its own. Where all would fill it alike, the fill leaves those loops and runs once for them all.

use super::distribute::Distribution;
use super::run_serially;
use super::storage::{scope_of, set_scope, written_storages};
use itertools::Itertools;
use terrace_analysis::{Access, Facts, accesses, thread_axis};
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{Alloc, For, If, LoopKind, Scope};
use terrace_ir::{Body, Builder, Cond, Op, Place, Set, Value, recurse};
use terrace_rewrite::PassContext;

pub(super) fn share_fills(ir: &mut Body, launch: Launch, context: &PassContext<'_>) {
    for op in ir.post_order(launch.op()) {
        let is_threads =
            |each: &For| thread_axis(each.kind(ir)).is_some() || each.kind(ir) == LoopKind::VirtualThread;
        if let Some(each) = ir.cast(op).filter(is_threads) {
            lift_fills(ir, each);
        }
    }
    for each in ir.all::<For>(launch.op()) {
        let kind = each.kind(ir);
        let has_axis = |outer: &For| thread_axis(kind).is_some() && outer.kind(ir) == kind;
        let Some(outer) = ir.ancestors(each.op()).filter_map(|op| ir.cast(op)).find(has_axis) else {
            continue;
        };
        let name = ir.show(&outer.variable(ir));
        let reason =
            format!("{name} around it has that axis, and its threads cannot be proved to do the same here");
        run_serially(ir, each, &reason, context);
        let written = written_storages(ir, each.op());
        for buffer in shared_buffers(ir, outer).into_iter().filter(|&buffer| written.contains(&Some(buffer)))
        {
            set_scope(ir, buffer, Scope::Local);
        }
    }
}

fn shared_buffers(ir: &Body, each: For) -> Set<Value> {
    let buffers = ir.all::<Alloc>(each.op()).into_iter().map(|alloc| alloc.buffer(ir));
    buffers.filter(|&buffer| scope_of(ir, buffer) == Scope::Shared).collect()
}

fn lift_fills(ir: &mut Body, each: For) {
    let mut common = shared_buffers(ir, each);
    while !common.is_empty() && each.extent(ir).vars().is_empty() {
        let mut fills = Vec::new();
        find_fills(ir, each.op(), &common, &mut fills);
        let mut plan = Distribution::of(ir, each, &common);
        if let Some(&varying) = fills.iter().find(|&&fill| !is_same_for_all(ir, each, fill, &plan)) {
            let written = written_storages(ir, varying);
            common.retain(|&buffer| !written.contains(&Some(buffer)));
            continue;
        }
        let runs = Cond::ge(each.extent(ir), 1);
        if !Facts::at(ir, each.op()).proves(&runs) {
            let branch = If::guarded(&mut Builder::before(ir, each), &[runs]);
            ir.insert(each.op(), Place::End(branch.then(ir)));
        }
        plan.entered = fills.iter().flat_map(|&fill| path(ir, each, fill)).collect();
        plan.lifted = fills.into_iter().collect();
        return plan.apply(ir, each);
    }
}

/// The ops between a fill and the loop.
fn path(ir: &Body, each: For, fill: Op) -> impl Iterator<Item = Op> {
    ir.ancestors(fill).take_while(move |&op| op != each.op())
}

/// The largest ops that write some of the buffers, and nothing else that outlives them.
fn find_fills(ir: &Body, outer: Op, common: &Set<Value>, fills: &mut Vec<Op>) {
    for op in ir.blocks_of(outer).flat_map(|block| ir.ops(block)) {
        let written = written_storages(ir, op).into_iter();
        let outliving =
            written.filter(|storage| storage.is_none_or(|storage| !ir.is_defined_inside(storage, op)));
        let is_common =
            outliving.map(|storage| storage.is_some_and(|storage| common.contains(&storage))).collect_vec();
        if is_common.contains(&true) && (!is_common.contains(&false) || ir.regions(op).is_empty()) {
            fills.push(op);
        } else {
            recurse(|| find_fills(ir, op, common, fills));
        }
    }
}

fn is_same_for_all(ir: &Body, each: For, fill: Op, plan: &Distribution) -> bool {
    let written = written_storages(ir, each.op());
    let sees_the_same = |access: &Access| {
        let is_own = |storage| plan.invariant.contains(&storage) || ir.is_defined_inside(storage, fill);
        access.storage(ir).is_some_and(is_own) || !written.contains(&access.storage(ir))
    };
    ir.results(fill).is_empty()
        && ir.free_values(fill).into_iter().all(|value| plan.is_invariant(ir, each, value))
        && accesses(ir, fill).iter().all(sees_the_same)
        && path(ir, each, fill).all(|op| plan.can_enter(ir, each, op))
}

//! The automatic schedules take a block under one loop for each axis, with the reduce loops inside.
//! Hand-written nests often differ from that in ways that carry no schedule.

use itertools::Itertools;
use terrace_analysis::{check_block_claim, own_nest};
use terrace_dialects::tir::{Axis, AxisKind, Block, For, LoopKind, replace_index};
use terrace_ir::{Body, Builder, Expr, Place};

/// Finds blocks in the nests that have neither a block nor a schedule.
pub(super) fn enclose(ir: &mut Body) {
    let is_bare = |top: &For| {
        let is_serial = |each: For| each.kind(ir) == LoopKind::Serial;
        ir.all::<Block>(top.op()).is_empty() && ir.all::<For>(top.op()).into_iter().all(is_serial)
    };
    let ops = ir.entry().into_iter().flat_map(|entry| ir.ops(entry));
    let tops = ops.filter_map(|op| ir.cast(op)).filter(is_bare).collect();
    terrace_passes::recover::recover_nests(ir, tops);
}

fn is_plain(ir: &Body, each: For) -> bool {
    each.kind(ir) == LoopKind::Serial && ir.operands(each.op()).is_empty()
}

/// Gives a block that stands alone under serial loops that form, and returns it or its replacement.
pub(super) fn straighten(ir: &mut Body, block: Block) -> Block {
    let Some(axes) = better_order(ir, block) else { return block };
    let (top, old_loops) = own_nest(ir, block);
    let (mut place, mut bindings) = (Place::Before(top), Vec::new());
    for (axis, each) in &axes {
        let (name, lower, upper, loc) = match *each {
            Some(each) => (ir.value_name(each.variable(ir)), each.lower(ir), each.upper(ir), ir.loc(each)),
            None => (None, axis.binding.clone(), &axis.binding + 1, ir.loc(block)),
        };
        let new = For::empty(&mut Builder::new(ir, place, loc), name, lower, upper);
        bindings.push((axis.kind, ir.value_name(axis.variable), new.variable(ir).into()));
        place = Place::End(new.body(ir));
    }
    let (name, loc) = (block.name(ir), ir.loc(block));
    let new = Block::empty(&mut Builder::new(ir, place, loc), name, &bindings, &[]);
    ir.move_ops(block.body(ir), Place::End(new.body(ir)));
    for ((axis, each), variable) in axes.iter().zip(new.variables(ir).to_vec()) {
        replace_index(ir, axis.variable, &variable.into());
        each.iter().for_each(|each| ir.replace_uses_within(new.op(), each.variable(ir), variable));
    }
    for each in old_loops {
        // Those that are left run once.
        let (variable, only) = (each.variable(ir), each.lower(ir));
        replace_index(ir, variable, &only);
    }
    ir.erase(top);
    new
}

/// The axes to keep, each with its loop unless it is a constant. `None` if the nest is to stay as it is.
fn better_order(ir: &Body, block: Block) -> Option<Vec<(Axis, Option<For>)>> {
    let ((top, loops), axes) = (own_nest(ir, block), block.axes(ir));
    (ir.parent(top) == Some(ir.root())
        && loops.iter().all(|&each| is_plain(ir, each))
        && block.guard(ir).is_empty())
    .then_some(())?;
    let position = |axis: &Axis| loops.iter().position(|each| axis.binding == Expr::from(each.variable(ir)));
    let is_bound_plainly = |axis: &Axis| position(axis).is_some() || axis.binding.as_constant().is_some();
    let is_once = |at: usize| loops[at].extent(ir).is(1);
    let positions = axes.iter().filter_map(position).collect_vec();
    let covers_loops =
        positions.iter().all_unique() && (0..loops.len()).all(|at| positions.contains(&at) || is_once(at));
    (axes.iter().all(is_bound_plainly) && covers_loops && block.ordered(ir).is_empty()).then_some(())?;

    let uses_directly = |each: &For| ir.users(each.variable(ir)).into_iter().any(|user| user != block.op());
    let is_needed = |axis: &&Axis| {
        axis.kind == AxisKind::Reduce
            || ir.is_used(axis.variable)
            || position(axis).is_some_and(|at| !is_once(at) || uses_directly(&loops[at]))
    };
    let kept = axes.iter().filter(is_needed).sorted_by_key(|axis| (axis.kind, position(axis))).collect_vec();
    let is_straight = kept.len() == axes.len()
        && axes.iter().map(position).eq((0..loops.len()).map(Some))
        && !loops.iter().any(uses_directly);
    (!is_straight && check_block_claim(ir, block).is_ok())
        .then(|| kept.into_iter().map(|axis| (axis.clone(), position(axis).map(|at| loops[at]))).collect())
}

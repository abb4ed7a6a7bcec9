//! The automatic schedules take a block under one loop for each axis, with the reduce loops inside.
//! Hand-written nests often differ from that in ways that carry no schedule.

use itertools::Itertools;
use terrace_analysis::{check_block_claim, own_nest};
use terrace_dialects::tir::{Axis, AxisKind, Block, For, If, Load, LoopKind, Store, View, replace_index};
use terrace_ir::{Body, Builder, Expr, Name, Op, Place, Set, Traits};

/// Makes a block of a perfect nest that has none, if its iterations are provably independent. A sum that
/// no reduce axis declares keeps its order, and so its loops.
pub(super) fn enclose(ir: &mut Body, top: For, names: &mut Set<Name>) {
    let inner = |each: &For| ir.cast::<For>(ir.only_op(each.body(ir))?);
    let loops = std::iter::successors(Some(top), inner).collect_vec();
    let body = loops[loops.len() - 1].body(ir);
    let is_simple = |op: Op| {
        ir.has(op, Traits::PURE) && !ir.is::<View>(op)
            || ir.is::<Load>(op)
            || ir.is::<Store>(op)
            || ir.is::<If>(op)
    };
    let is_plain = loops.iter().all(|&each| is_plain(ir, each))
        && ir.ops(body).flat_map(|op| ir.pre_order(op)).all(is_simple);
    let Some(store) = ir.all::<Store>(top.op()).pop().filter(|_| is_plain) else { return };
    let wish = ir.value_name(store.buffer(ir)).unwrap_or("block".into());
    let name = if names.contains(&wish) { format!("{wish}_{}", top.op().index()).into() } else { wish };
    let axis = |each: &For| {
        let name = ir.value_name(each.variable(ir)).map(|name| format!("v{name}").into());
        (AxisKind::Spatial, name, each.variable(ir).into())
    };
    let (axes, ops, loc) = (loops.iter().map(axis).collect_vec(), ir.ops(body).collect_vec(), ir.loc(top));
    let enclosed = ir.transaction(|ir| {
        let block = Block::empty(&mut Builder::new(ir, Place::End(body), loc), name, &axes, &[]);
        for op in ops {
            ir.insert(op, Place::End(block.body(ir)));
        }
        check_block_claim(ir, block)
    });
    names.extend(enclosed.is_ok().then_some(name));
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

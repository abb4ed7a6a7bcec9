//! Combining the lanes of a partial result in registers.

use terrace_dialects::Combiner;
use terrace_dialects::arith::{AddF, FastMath, MulF};
use terrace_dialects::tir::{Alloc, For, Load, LoopKind, Reduce, Store, VLoad};
use terrace_ir::{Body, Builder, Place, Type};
use terrace_rewrite::pass;

pass! {
    /// Replaces a short loop that only combines neighbouring elements of a temporary, in any order, by
    /// one `tir.reduce` of them. `sched.rfactor` leaves such a loop after a vector of partial results.
    pub static REDUCE_LANES = Function("reduce-lanes", |ir, _| {
        ir.all::<For>(ir.root()).into_iter().for_each(|each| _ = reduce(ir, each));
        Ok(())
    });
}

const LANES: std::ops::RangeInclusive<i64> = 4..=256;

fn reduce(ir: &mut Body, each: For) -> Option<()> {
    let lanes =
        each.extent(ir).as_constant().filter(|count| LANES.contains(count) && count.count_ones() == 1)?;
    (each.kind(ir) == LoopKind::Serial && !each.has_directive(ir)).then_some(())?;
    let ops: Vec<_> = ir.ops(each.body(ir)).take(5).collect();
    let [first, second, combine, store] = ops[..] else { return None };
    let (store, combiner, variable) =
        (ir.cast::<Store>(store)?, Combiner::of(ir, combine)?, each.variable(ir));
    let loads = [ir.cast::<Load>(first)?, ir.cast::<Load>(second)?];
    let [total, part] = if loads[0].buffer(ir) == store.buffer(ir) { loads } else { [loads[1], loads[0]] };

    let flags = ir
        .cast::<AddF>(combine)
        .map(|op| op.fastmath(ir))
        .or(ir.cast::<MulF>(combine).map(|op| op.fastmath(ir)));
    let is_update = total.buffer(ir) == store.buffer(ir)
        && total.indices(ir) == store.indices(ir)
        && !ir.operands(store.op()).contains(&variable)
        && ir.results(combine) == [store.value(ir)]
        && loads
            .iter()
            .all(|load| load.guard(ir).is_empty() && ir.operands(combine).contains(&load.result(ir)))
        && flags.is_none_or(|flags| flags.contains(FastMath::REASSOC));
    // Two allocations never overlap, and a parameter is no view of one.
    let is_apart = ir.defined_by::<Alloc>(part.buffer(ir)).is_some()
        && part.buffer(ir) != store.buffer(ir)
        && ir.defining_op(store.buffer(ir)).is_none_or(|op| ir.is::<Alloc>(op));
    let mut indices = part.indices(ir);
    let (step, start) = indices.pop()?.linear_in(variable)?;
    let is_outside =
        |value: &terrace_ir::Value| *value == variable || !ir.is_defined_inside(*value, each.op());
    let is_row = step.is(1)
        && indices.iter().all(|index| !index.uses(variable))
        && [part.op(), store.op()].iter().all(|&op| ir.index_operands(op).iter().all(is_outside));
    let (ty, source, old) = (ir.ty(part.result(ir)), part.buffer(ir), part.result(ir));
    (is_update && is_apart && is_row && ty.bit_width().is_some_and(|bits| (32..=64).contains(&bits)))
        .then_some(())?;

    indices.push(start + each.lower(ir));
    let builder = &mut Builder::before(ir, each);
    let vector = VLoad::emit(builder, source, &indices, None, None, Type::vector(lanes as usize, ty));
    let combined = Reduce::emit(builder, combiner, vector, ty);
    ir.replace_uses(old, combined);
    [total.op(), combine, store.op()].into_iter().for_each(|op| ir.insert(op, Place::Before(each.op())));
    ir.erase(each);
    Some(())
}

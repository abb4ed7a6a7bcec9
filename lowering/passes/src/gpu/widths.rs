//! Giving every thread loop a constant extent that the device has threads for.

use super::layout::{nests, thread_loop};
use super::{guard_body, new_loop};
use terrace_analysis::{Facts, combined_updates};
use terrace_dialects::arith;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{For, Load, LoopKind, replace_index};
use terrace_ir::{Body, Builder, Cond, Expr, Op, Place};
use terrace_target::Gpu;

/// The threads along x, y and z for a loop whose extent has no constant bound.
pub(super) const DEFAULT_WIDTHS: [i64; 3] = [128, 8, 4];

/// The most iterations that a loop can have.
pub(super) fn longest(ir: &Body, each: For) -> Option<i64> {
    let extent = each.extent(ir);
    extent.as_constant().or_else(|| Facts::at(ir, each.op()).range(&extent).max).map(|most| most.max(1))
}

pub(super) fn fit_thread_loops(ir: &mut Body, launch: Launch, gpu: &Gpu) {
    let loops_in = |top: Op| ir.pre_order(top).filter_map(|op| thread_loop(ir, op));
    let wanted = |top: Op, unbounded: &dyn Fn(usize) -> Option<i64>| {
        std::array::from_fn::<_, 3, _>(|axis| {
            let loops = loops_in(top).filter(|&(_, other)| other == axis);
            loops.filter_map(|(each, _)| longest(ir, each).or_else(|| unbounded(axis))).max()
        })
    };
    // All nests are cut alike, so that an element stays with one thread from phase to phase.
    let bounded = wanted(launch.op(), &|_| None);
    let mut caps: [i64; 3] = std::array::from_fn(|axis| {
        bounded[axis].filter(|&most| most > 1).unwrap_or(DEFAULT_WIDTHS[axis]).min(gpu.threads)
    });
    for nest in nests(ir, launch) {
        let wants = wanted(nest.op(), &|_| Some(i64::MAX));
        loop {
            let shape: [i64; 3] = std::array::from_fn(|axis| wants[axis].unwrap_or(1).min(caps[axis]));
            if shape.iter().product::<i64>() <= gpu.threads {
                break;
            }
            let widest = (0..3).max_by_key(|&axis| shape[axis]).expect("there are three axes");
            caps[widest] = (shape[widest] + 1) / 2;
        }
    }
    let width = |(each, axis): (For, usize)| (each, longest(ir, each).unwrap_or(i64::MAX).min(caps[axis]));
    let widths: Vec<_> = loops_in(launch.op()).map(width).collect();
    widths.into_iter().for_each(|(each, width)| set_width(ir, each, width));
}

/// Makes a loop run from 0 to `width`. Where it had more iterations, each of the new ones does several.
pub(super) fn set_width(ir: &mut Body, each: For, width: i64) {
    let (variable, lower, extent) = (each.variable(ir), each.lower(ir), each.extent(ir));
    if lower.is(0) && extent.is(width) {
        return;
    }
    let (updates, needs_rounds) =
        (combined_updates(ir, each), longest(ir, each).is_none_or(|most| most > width));
    let name = ir.value_name(variable).map(|name| format!("{name}_round").into());
    let count = extent.ceil_div(width);
    let rounds =
        needs_rounds.then(|| new_loop(&mut Builder::before(ir, each), LoopKind::Serial, name, count));
    let position = rounds.map_or(Expr::from(0), |rounds| Expr::from(rounds.variable(ir)) * width) + variable;
    replace_index(ir, variable, &(lower + &position));
    each.set_lower(ir, Expr::from(0));
    each.set_upper(ir, Expr::from(width));
    let is_exact = extent.as_constant().is_some_and(|extent| extent > 0 && extent % width == 0);
    let guard = Vec::from_iter((!is_exact).then(|| Cond::lt(position, extent)));
    let Some(updates) = updates else {
        guard_body(ir, each, &guard);
        if let Some(rounds) = rounds {
            ir.move_ops(each.body(ir), Place::End(rounds.body(ir)));
            ir.insert(rounds.op(), Place::End(each.body(ir)));
        }
        return;
    };
    // A loop that combines keeps its form: its spare threads offer the identity.
    rounds.into_iter().for_each(|rounds| ir.insert(each.op(), Place::End(rounds.body(ir))));
    for update in updates.into_iter().filter(|_| !is_exact) {
        let (term, ty) = (ir.defined_by::<Load>(update.term).expect("a term is a load"), ir.ty(update.term));
        let identity = arith::constant(&mut Builder::before(ir, each), &update.combiner.identity(ty), ty);
        let otherwise = term.otherwise(ir).unwrap_or(identity);
        ir.set_operand_group(term.op(), 1, &[otherwise]);
        ir.set_index_field(term.op(), "guard", [guard.clone(), term.guard(ir)].concat());
    }
}

//! The guards of branches and reads, and what becomes of an op whose guard changes.

use crate::splice::replace_by_block;
use terrace_analysis::Facts;
use terrace_dialects::tir::{Holds, If, Load};
use terrace_dialects::{arith, te};
use terrace_ir::{Body, Builder, Cond, Op, Type};

/// The conditions of a `tir.if`, a `tir.holds` or a guarded read.
pub(super) fn guard_of(ir: &Body, op: Op) -> Option<Vec<Cond>> {
    if let Some(holds) = ir.cast::<Holds>(op) {
        return Some(holds.conditions(ir));
    }
    (ir.is::<If>(op) || is_read(ir, op)).then(|| ir.guard_field(op, "guard"))
}

pub(super) fn is_read(ir: &Body, op: Op) -> bool {
    ir.is::<Load>(op) || ir.is::<te::Read>(op)
}

/// Gives new conditions to an op that [`guard_of`] knows. A branch with no test left becomes its
/// first region.
pub(super) fn set_guard(ir: &mut Body, op: Op, guard: Vec<Cond>) {
    match ir.cast::<If>(op) {
        Some(branch) if guard.is_empty() && branch.condition(ir).is_none() => {
            replace_by_block(ir, op, Some(branch.then(ir)));
        }
        _ if ir.is::<Holds>(op) && guard.is_empty() => replace_by_truth(ir, op, true),
        _ if ir.is::<Holds>(op) => ir.set_index_field(op, "conditions", guard),
        _ => {
            if guard.is_empty() && is_read(ir, op) {
                ir.set_operand_group(op, 1, &[]);
            }
            ir.set_index_field(op, "guard", guard);
        }
    }
}

/// Replaces an op that [`guard_of`] knows by what it is where its guard fails.
pub(super) fn fail_guard(ir: &mut Body, op: Op) {
    if let Some(branch) = ir.cast::<If>(op) {
        replace_by_block(ir, op, branch.otherwise(ir));
    } else if is_read(ir, op) {
        ir.replace_op(op, &[ir.plain_operands(op)[1]]);
    } else {
        replace_by_truth(ir, op, false);
    }
}

fn replace_by_truth(ir: &mut Body, op: Op, truth: bool) {
    let constant = arith::constant(&mut Builder::before(ir, op), &truth.into(), Type::bool());
    ir.replace_op(op, &[constant]);
}

/// The conditions that follow neither from the facts nor from each other, or `None` if they cannot
/// all hold.
pub(super) fn essential(facts: &Facts, guard: &[Cond]) -> Option<Vec<Cond>> {
    let mut left = Vec::new();
    for cond in guard {
        match facts.decide(cond) {
            Some(false) => return None,
            None if !left.contains(cond) => left.push(cond.clone()),
            _ => {}
        }
    }
    for position in (0..left.len()).rev() {
        // Only conditions with something in common can settle each other, which spares most proofs.
        let cond = &left[position];
        let others = left.iter().filter(|&other| other != cond && are_related(cond, other));
        let mut others = others.peekable();
        if others.peek().is_none() {
            continue;
        }
        match facts.with(others).decide(cond) {
            Some(true) => _ = left.remove(position),
            Some(false) => return None,
            None => {}
        }
    }
    Some(left)
}

fn are_related(a: &Cond, b: &Cond) -> bool {
    a.expr.any_atom(&mut |atom| atom.operands().is_none() && b.expr.any_atom(&mut |other| other == atom))
}

//! Inline indices and guards.

use super::{holds_block, replace, require};
use terrace_dialects::{te, tir};
use terrace_ir::{Atom, Body, Cond, Expr, Op, Traits, TypedOp, Value};
use terrace_rewrite::{Decline, Rewriter, canonicalization};

canonicalization!(absorb_index, settle_read::<te::Read>, settle_read::<tir::Load>, prune_conditions);

/// An expression stops absorbing others at this many atoms, since a chain can double at each step.
const MAX_ATOMS: usize = 64;

/// `x[%t + 1]`, where `%t` is a constant or `tir.index %i * 4`, is `x[%i * 4 + 1]`.
fn absorb_index(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let known = rw.index_operands(op).iter().find_map(|&value| {
        let expr = tir::known_index(rw, value)?;
        (expr.as_constant().is_some() || may_absorb(rw, op, value, &expr)).then_some((value, expr))
    });
    let (value, expr) = known.or_decline("it has no index that can be written out")?;
    require(!holds_block(rw, op), "it holds a block")?;
    rw.map_indices(op, |index| index.with(value, &expr));
    Some(())
}

fn may_absorb(ir: &Body, user: Op, value: Value, expr: &Expr) -> bool {
    let seal = |op: Op| ir.ancestors(op).find(|&ancestor| ir.has(ancestor, Traits::SEALED));
    let crosses_seal = !expr.vars().is_empty() && ir.defining_op(value).and_then(seal) != seal(user);
    let fits = |expr: &Expr| expr.size(MAX_ATOMS) < MAX_ATOMS;
    let stays_small = |index: &Expr| {
        !index.uses(value) || (fits(index) && power(index, value) <= 2 && fits(&index.with(value, expr)))
    };
    !crosses_seal && fits(expr) && ir.indices(user).iter().all(stays_small)
}

/// The highest power to which the value is raised, at any depth.
fn power(expr: &Expr, value: Value) -> usize {
    let of_atom = |atom: &Atom| match atom.operands() {
        Some((a, b)) => power(a, value).max(power(b, value)),
        None => usize::from(*atom == Atom::Var(value)),
    };
    expr.terms().iter().map(|(atoms, _)| atoms.iter().map(of_atom).sum()).max().unwrap_or(0)
}

/// The conditions that are not plainly true, or `None` if one is plainly false.
pub(super) fn undecided(conditions: &[Cond]) -> Option<Vec<Cond>> {
    require(
        conditions.iter().all(|condition| condition.as_constant() != Some(false)),
        "a condition is false",
    )?;
    Some(conditions.iter().filter(|condition| condition.as_constant().is_none()).cloned().collect())
}

/// A read drops the conditions that are true, and is its `else` value if one is false.
fn settle_read<T: TypedOp>(read: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let op = read.into();
    let &otherwise = rw.plain_operands(op).get(1).or_decline("it has no guard")?;
    let guard = rw.guard_field(op, "guard");
    let Some(left) = undecided(&guard) else { return replace(rw, op, otherwise) };
    require(left.len() < guard.len(), "none of its conditions is decided")?;
    if left.is_empty() {
        rw.set_operand_group(op, 1, &[]);
    }
    rw.set_index_field(op, "guard", left);
    Some(())
}

/// `tir.holds` drops the conditions that are true.
fn prune_conditions(op: tir::Holds, rw: &mut Rewriter<'_>) -> Option<()> {
    let conditions = op.conditions(rw);
    let left = undecided(&conditions)?;
    require(left.len() < conditions.len(), "none of its conditions is decided")?;
    op.set_conditions(rw, &left);
    Some(())
}

//! What a condition says about a whole loop, without the loop's variable.

use terrace_dialects::tir::For;
use terrace_ir::{Atom, Body, Cond, Expr, Relation, Value};

/// A condition that is enough for `cond` to hold in every iteration.
pub(super) fn in_every_iteration(ir: &Body, each: For, cond: &Cond) -> Option<Cond> {
    without_loop(ir, each, cond, Side::Least)
}

/// A condition that is needed for `cond` to hold in any iteration.
pub(super) fn in_some_iteration(ir: &Body, each: For, cond: &Cond) -> Option<Cond> {
    without_loop(ir, each, cond, Side::Greatest)
}

/// Whether the condition has the same meaning before the loop as inside it.
pub(super) fn is_invariant(ir: &Body, each: For, cond: &Cond) -> bool {
    cond.expr.vars().into_iter().all(|value| !ir.is_defined_inside(value, each.op()))
}

fn without_loop(ir: &Body, each: For, cond: &Cond, side: Side) -> Option<Cond> {
    let mut outside = cond.clone();
    let variable = each.variable(ir);
    if cond.relation == Relation::NonNegative && cond.expr.uses(variable) {
        let range = Range { variable, first: each.lower(ir), last: each.upper(ir) - 1 };
        outside.expr = range.bound(&cond.expr, side)?;
    }
    is_invariant(ir, each, &outside).then_some(outside)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Least,
    Greatest,
}

struct Range {
    variable: Value,
    first: Expr,
    last: Expr,
}

impl Range {
    /// A bound on an expression over the range, taken term by term.
    fn bound(&self, expr: &Expr, side: Side) -> Option<Expr> {
        let (varying, rest) = expr.partition(|atoms, _| atoms.iter().any(|atom| atom.uses(self.variable)));
        varying.terms().iter().try_fold(rest, |sum, (atoms, coefficient)| {
            let (moving, fixed): (Vec<_>, Vec<_>) = atoms.iter().partition(|atom| atom.uses(self.variable));
            // Extents are never negative, so as factors they leave the direction to the coefficient.
            let ([atom], true) = (&moving[..], fixed.iter().all(|atom| matches!(atom, Atom::Extent(_))))
            else {
                return None;
            };
            let side = if (*coefficient > 0) == (side == Side::Least) { Side::Least } else { Side::Greatest };
            let factor = fixed.into_iter().cloned().product::<Expr>() * *coefficient;
            sum.checked_add(&self.bound_atom(atom, side)?.checked_mul(&factor)?)
        })
    }

    fn bound_atom(&self, atom: &Atom, side: Side) -> Option<Expr> {
        let positive = |divisor: &Expr| divisor.as_constant().filter(|&divisor| divisor > 0);
        Some(match (atom, side) {
            (Atom::Var(_), Side::Least) => self.first.clone(),
            (Atom::Var(_), Side::Greatest) => self.last.clone(),
            (Atom::Extent(_), _) => atom.clone().into(),
            (Atom::FloorDiv(a, b), _) => self.bound(a, side)?.floor_div(positive(b)?),
            (Atom::Mod(_, b), Side::Least) => positive(b).map(|_| 0)?.into(),
            (Atom::Mod(_, b), Side::Greatest) => (positive(b)? - 1).into(),
            (Atom::Min(a, b), _) => self.bound(a, side)?.minimum(self.bound(b, side)?),
            (Atom::Max(a, b), _) => self.bound(a, side)?.maximum(self.bound(b, side)?),
        })
    }
}

//! Naming the parts of inline indices that several ops repeat.

use super::nests::keep_claims;
use terrace_dialects::tir::Index;
use terrace_ir::{Atom, Body, Builder, Expr, Map, Op, Value};
use terrace_rewrite::pass;

pass! {
    /// Computes once, with a `tir.index`, each quotient, remainder, minimum or maximum that several
    /// ops repeat, and then each repeated sum of the terms that hold variables. It is for targets
    /// whose output people read, and `canonicalize` undoes it.
    pub static SHARE_INDICES = Function("share-indices", |ir, _| {
        keep_claims(ir);
        share(ir, operations, |expr, part, value| {
            expr.map_atoms(|atom| if Some(atom) == part.as_atom() { value.into() } else { atom.clone().into() })
        });
        share(ir, |expr| varying_part(expr).map(|(part, _)| part).into_iter().collect(), |expr, part, value| {
            match varying_part(expr) {
                Some((found, sign)) if found == *part => expr + (Expr::from(value) - part) * sign,
                _ => expr.clone(),
            }
        });
        Ok(())
    });
}

fn operations(expr: &Expr) -> Vec<Expr> {
    let atoms = expr.terms().iter().flat_map(|(monomial, _)| monomial);
    atoms.filter(|atom| atom.operands().is_some()).map(|atom| atom.clone().into()).collect()
}

/// The terms that hold a variable, if there are several, and the sign that makes the first positive.
fn varying_part(expr: &Expr) -> Option<(Expr, i64)> {
    let varies = |atom: &Atom| atom.any(&mut |inner| matches!(inner, Atom::Var(_)));
    let (part, _) = expr.partition(|monomial, _| monomial.iter().any(varies));
    let [(_, first), _, ..] = part.terms() else { return None };
    Some((&part * first.signum(), first.signum()))
}

/// Gives each of the `parts` that several ops have a value, which `replace` puts in its place.
fn share(ir: &mut Body, parts: impl Fn(&Expr) -> Vec<Expr>, replace: impl Fn(&Expr, &Expr, Value) -> Expr) {
    let (mut users, mut order) = (Map::<Expr, Vec<Op>>::default(), Vec::new());
    // The `rt` ops check their own arithmetic for overflow.
    for op in ir.pre_order(ir.root()).filter(|&op| ir.name(op).dialect() == "tir") {
        for part in ir.indices(op).iter().flat_map(&parts) {
            let ops = users.entry(part.clone()).or_default();
            if ops.last() != Some(&op) {
                ops.push(op);
                order.extend((ops.len() == 2).then_some(part));
            }
        }
    }
    for part in order {
        let ops = &users[&part];
        let first = first_of_common_block(ir, ops[0], ops[ops.len() - 1]);
        let value = Index::emit(&mut Builder::before(ir, first), &part);
        for &op in ops {
            ir.map_indices(op, |expr| replace(expr, &part, value));
        }
    }
}

/// The op that is or holds `first`, in the innermost block that also holds `last`.
fn first_of_common_block(ir: &Body, first: Op, last: Op) -> Op {
    let reaches_last = |&op: &Op| ir.block_of(op).is_some_and(|block| ir.ancestor_in(block, last).is_some());
    std::iter::successors(Some(first), |&op| ir.parent(op)).find(reaches_last).expect("they share a function")
}

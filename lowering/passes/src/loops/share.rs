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
        share_indices(ir);
        Ok(())
    });
}

/// Operations nested more deeply than this are left where they are.
const MAX_HEIGHT: usize = 4;

fn share_indices(ir: &mut Body) {
    keep_claims(ir);
    // Inner operations first, since naming one changes those around it.
    for limit in 1..=MAX_HEIGHT {
        let replace = |expr: &Expr, part: &Expr, value: Value| {
            expr.replace_atoms(&mut |atom| (Some(atom) == part.as_atom()).then(|| value.into()))
        };
        share(ir, |expr| operations(expr, limit), replace);
    }
    let replace = |expr: &Expr, part: &Expr, value: Value| match varying_part(expr) {
        Some((found, sign)) if found == *part => expr + (Expr::from(value) - part) * sign,
        _ => expr.clone(),
    };
    share(ir, |expr| varying_part(expr).map(|(part, _)| part).into_iter().collect(), replace);
}

/// How deeply operations nest in it.
fn height(atom: &Atom) -> usize {
    let Some((first, second)) = atom.operands() else { return 0 };
    let inner = [first, second].into_iter().flat_map(Expr::terms).flat_map(|(monomial, _)| monomial);
    1 + inner.map(height).max().unwrap_or(0)
}

fn operations(expr: &Expr, max_height: usize) -> Vec<Expr> {
    let mut found = Vec::new();
    expr.for_each_atom(|atom| {
        found.extend((1..=max_height).contains(&height(atom)).then(|| atom.clone().into()))
    });
    found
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
        if let Some(index) = ir.defining_op(value).filter(|_| !ir.is_used(value)) {
            ir.erase(index);
        }
    }
}

/// The op that is or holds `first`, in the innermost block that also holds `last`.
fn first_of_common_block(ir: &Body, first: Op, last: Op) -> Op {
    let reaches_last = |&op: &Op| ir.block_of(op).is_some_and(|block| ir.ancestor_in(block, last).is_some());
    std::iter::successors(Some(first), |&op| ir.parent(op)).find(reaches_last).expect("they share a function")
}

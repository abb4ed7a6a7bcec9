//! Simplifying indices with what the loops and guards around them establish.

use super::guards::{essential, fail_guard, guard_of, is_read, set_guard};
use crate::splice::replace_by_block;
use terrace_analysis::Facts;
use terrace_dialects::tir::{self, For, Init, replace_index};
use terrace_ir::{Body, Cond, Expr, Op, Set, recurse};
use terrace_rewrite::pass;

pass! {
    /// Simplifies every inline index, guard and bound with the ranges that hold around it.
    ///
    /// Branches and guards that are decided go, and so do loops that run once or never. A block
    /// with an init is left as it is, with all that holds it: its loops say where the init runs.
    pub static SIMPLIFY_INDICES = Function("simplify-indices", |ir, _| {
        simplify_indices(ir);
        Ok(())
    });
}

fn simplify_indices(ir: &mut Body) {
    let inits = ir.all::<Init>(ir.root());
    let frozen = inits.into_iter().flat_map(|init| ir.ancestors(init.op())).collect();
    simplify_regions(ir, ir.root(), &Facts::default(), &frozen);
}

fn simplify_regions(ir: &mut Body, op: Op, facts: &Facts, frozen: &Set<Op>) {
    for block in ir.blocks_of(op).collect::<Vec<_>>() {
        let facts = facts.inside(ir, block);
        let mut next = ir.first_op(block);
        while let Some(op) = next {
            let previous = ir.previous(op);
            if !frozen.contains(&op) {
                simplify_op(ir, op, &facts);
            }
            if ir.is_erased(op) {
                // What it held now stands in its place.
                next = previous.map_or(ir.first_op(block), |previous| ir.next(previous));
                continue;
            }
            recurse(|| simplify_regions(ir, op, &facts, frozen));
            next = ir.next(op);
        }
    }
}

fn simplify_op(ir: &mut Body, op: Op, facts: &Facts) {
    if !ir.name(op).has_indices() {
        return;
    }
    if let Some(each) = ir.cast::<For>(op) {
        return simplify_loop(ir, each, facts);
    }
    if ir.indices(op).iter().any(has_operation) {
        ir.map_indices(op, |index| simplified(facts, index));
    }
    if let Some(block) = ir.cast::<tir::Block>(op) {
        // A block that never runs keeps its name and a guard, since a schedule may refer to it.
        let guard = block.guard(ir);
        return block.set_guard(ir, &essential(facts, &guard).unwrap_or(guard));
    }
    match guard_of(ir, op) {
        Some(guard) if guard.is_empty() && is_read(ir, op) => {}
        Some(guard) => match essential(facts, &guard) {
            Some(left) => set_guard(ir, op, left),
            None => fail_guard(ir, op),
        },
        None => {}
    }
}

/// Whether there is a quotient, remainder, minimum or maximum. A polynomial is as simple as it gets.
fn has_operation(expr: &Expr) -> bool {
    expr.any_atom(&mut |atom| atom.operands().is_some())
}

fn simplified(facts: &Facts, expr: &Expr) -> Expr {
    if has_operation(expr) { facts.simplify(expr) } else { expr.clone() }
}

fn simplify_loop(ir: &mut Body, each: For, facts: &Facts) {
    let (lower, extent) = (simplified(facts, &each.lower(ir)), each.extent(ir));
    let upper = match extent.as_constant() {
        Some(constant) => &lower + constant,
        None => simplified(facts, &each.upper(ir)),
    };
    each.set_lower(ir, &lower);
    each.set_upper(ir, &upper);
    let extent = upper - &lower;
    let holds = |cond: Cond| cond.as_constant().unwrap_or_else(|| facts.proves(&cond));
    // A bound loop gives a launch its shape, however short it is.
    if each.kind(ir).is_bound() || !holds(Cond::le(&extent, 1)) {
        return;
    }
    if holds(Cond::le(&extent, 0)) {
        ir.erase(each);
    } else if !each.has_directive(ir) {
        replace_index(ir, each.variable(ir), &lower);
        if holds(Cond::ge(&extent, 1)) {
            replace_by_block(ir, each.op(), Some(each.body(ir)));
        }
    }
}

//! Turning guards into loop bounds.

use super::extremes::{in_some_iteration, is_invariant};
use super::guards::set_guard;
use terrace_analysis::Facts;
use terrace_dialects::tir::{For, If, LoopKind};
use terrace_ir::{Block, Body, Builder, Cond, Expr, Op, Place, Relation, Value, recurse};
use terrace_rewrite::pass;

pass! {
    /// Moves the guards that cover a loop's whole body out of the loop, or into its bounds.
    ///
    /// A guard becomes a bound of a serial or parallel loop if it is linear in the loop's variable.
    /// Loops further out also skip the iterations in which such a guard can never hold.
    pub static TIGHTEN_LOOPS = Function("tighten-loops", |ir, _| {
        tighten_op(ir, ir.root(), &Facts::default());
        Ok(())
    });
}

/// Tightens the loops in a block, and returns conditions without which it has no effect.
fn tighten_block(ir: &mut Body, block: Block, facts: &Facts) -> Vec<Cond> {
    let mut needs = Vec::new();
    for op in ir.ops(block).collect::<Vec<_>>() {
        let writes = ir.effects(op).writes;
        let needed =
            if ir.regions(op).is_empty() { Vec::new() } else { recurse(|| tighten_op(ir, op, facts)) };
        needs.extend(writes.then_some(needed));
    }
    common(needs)
}

fn tighten_op(ir: &mut Body, op: Op, facts: &Facts) -> Vec<Cond> {
    if let Some(each) = ir.cast::<For>(op).filter(|each| !each.kind(ir).is_bound()) {
        return tighten_loop(ir, each, facts);
    }
    let mut needs = Vec::new();
    for block in ir.blocks_of(op).collect::<Vec<_>>() {
        needs = tighten_block(ir, block, &facts.inside(ir, block));
    }
    let Some(branch) = as_guard(ir, op) else { return Vec::new() };
    let is_outside = |ir: &Body, cond: &Cond| cond.expr.vars().iter().all(|&v| !ir.is_defined_inside(v, op));
    let mut guard = branch.guard(ir);
    guard.extend(take_guards(ir, branch.then(ir), is_outside));
    branch.set_guard(ir, &guard);
    needs.retain(|cond| is_outside(ir, cond));
    [guard, needs].concat()
}

fn tighten_loop(ir: &mut Body, each: For, facts: &Facts) -> Vec<Cond> {
    let body = each.body(ir);
    let inside = facts.inside(ir, body);
    let needs = tighten_block(ir, body, &inside);
    let needed_outside = needs.iter().filter_map(|cond| in_some_iteration(ir, each, cond)).collect();

    let invariant = take_guards(ir, body, |ir, cond| is_invariant(ir, each, cond));
    let exact = take_guards(ir, body, |ir, cond| limits(ir, each, cond).is_some());
    let (mut lower, mut upper, mut known) = (each.lower(ir), each.upper(ir), inside);
    for cond in exact.iter().chain(&needs) {
        let Some(Limits { least, past }) = limits(ir, each, cond).filter(|_| !known.proves(cond)) else {
            continue;
        };
        lower = least.map_or(lower.clone(), |least| lower.maximum(least));
        upper = past.map_or(upper.clone(), |past| upper.minimum(past));
        known.assume(cond);
    }
    each.set_lower(ir, lower);
    each.set_upper(ir, upper);
    if !invariant.is_empty() {
        let branch = If::guarded(&mut Builder::before(ir, each), &invariant);
        ir.insert(each.op(), Place::End(branch.then(ir)));
    }
    needed_outside
}

/// A branch that does nothing unless its conditions hold.
fn as_guard(ir: &Body, op: Op) -> Option<If> {
    ir.cast::<If>(op).filter(|branch| branch.otherwise(ir).is_none())
}

fn common(lists: Vec<Vec<Cond>>) -> Vec<Cond> {
    let shared = |mut kept: Vec<Cond>, other: Vec<Cond>| {
        kept.retain(|cond| other.contains(cond));
        kept
    };
    lists.into_iter().reduce(shared).unwrap_or_default()
}

/// Removes and returns those of the wanted conditions that guard every effect of a block.
fn take_guards(ir: &mut Body, block: Block, is_wanted: impl Fn(&Body, &Cond) -> bool) -> Vec<Cond> {
    let writers = ir.ops(block).filter(|&op| ir.effects(op).writes);
    let Some(branches) = writers.map(|op| as_guard(ir, op)).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    let mut taken = common(branches.iter().map(|branch| branch.guard(ir)).collect());
    taken.retain(|cond| is_wanted(ir, cond));
    for branch in branches.into_iter().filter(|_| !taken.is_empty()) {
        let left = branch.guard(ir).into_iter().filter(|cond| !taken.contains(cond)).collect();
        set_guard(ir, branch.op(), left);
    }
    taken
}

/// The range of a loop's variable in which a condition holds.
struct Limits {
    least: Option<Expr>,
    past: Option<Expr>,
}

/// The bounds that say exactly what the condition says, if the loop can take them.
fn limits(ir: &Body, each: For, cond: &Cond) -> Option<Limits> {
    matches!(each.kind(ir), LoopKind::Serial | LoopKind::Parallel).then_some(())?;
    let (slope, rest) = cond.expr.linear_in(each.variable(ir))?;
    let slope = slope.as_constant().filter(|&slope| slope != 0 && slope != i64::MIN)?;
    let may_bound = |value| !ir.is_defined_inside(value, each.op()) && is_same_in_all_lanes(ir, each, value);
    rest.vars().into_iter().all(may_bound).then_some(())?;
    // The condition compares `step * variable` with `edge`.
    let (step, edge) = if slope > 0 { (slope, -rest) } else { (-slope, rest) };
    let (least, past) = (Some(edge.ceil_div(step)), Some(edge.floor_div(step) + 1));
    match cond.relation {
        Relation::NonNegative if slope > 0 => Some(Limits { least, past: None }),
        Relation::NonNegative => Some(Limits { least: None, past }),
        Relation::Zero => Some(Limits { least, past }),
        Relation::NonZero => None,
    }
}

/// A loop inside a vector loop can be vectorized only while all lanes agree on its bounds.
fn is_same_in_all_lanes(ir: &Body, each: For, value: Value) -> bool {
    let is_vector = |each: &For| each.kind(ir) == LoopKind::Vector;
    let mut around = ir.ancestors(each.op()).filter_map(|op| ir.cast::<For>(op)).filter(is_vector);
    For::of_variable(ir, value).is_some_and(|binder| !is_vector(&binder))
        || around.all(|vector| !ir.is_defined_inside(value, vector.op()))
}

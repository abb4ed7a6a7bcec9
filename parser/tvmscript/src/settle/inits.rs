//! TVM runs an init where every reduce axis is at its start; we run it before the reduce loops. Where
//! the two could differ, the init becomes a branch.

use super::Pending;
use itertools::Itertools;
use terrace_analysis::{Facts, accesses};
use terrace_dialects::tir::{AxisKind, Block, For, If, Init};
use terrace_ir::{Body, Builder, Cond, Expr, Place};

pub(crate) fn settle_inits(ir: &mut Body, pending: &Pending) {
    for &init in &pending.inits {
        let block = ir.parent(init.op()).and_then(|parent| ir.cast::<Block>(parent));
        let axes = block.into_iter().flat_map(|block| block.axes(ir));
        let reduce = axes.filter(|axis| axis.kind == AxisKind::Reduce);
        let at_start =
            reduce.map(|axis| Cond::equal(axis.variable, &pending.starts[&axis.variable])).collect_vec();
        if let Some(block) = block.filter(|&block| !at_start.is_empty() && stands_alone(ir, init, block)) {
            if ir.previous(init.op()).is_some() {
                ir.insert(init.op(), Place::Start(block.body(ir)));
            }
            if runs_ahead_alike(ir, block, init, &at_start) {
                continue;
            }
        }
        let place = match at_start.is_empty() {
            true => Place::Before(init.op()),
            false => Place::End(If::guarded(&mut Builder::before(ir, init), &at_start).then(ir)),
        };
        ir.move_ops(init.body(ir), place);
        ir.erase(init);
    }
}

/// Whether it uses nothing that the block's body computes.
fn stands_alone(ir: &Body, init: Init, block: Block) -> bool {
    let mut definitions = ir.free_values(init.op()).into_iter().filter_map(|value| ir.defining_op(value));
    definitions.all(|op| !ir.contains(block.op(), op))
}

fn runs_ahead_alike(ir: &Body, block: Block, init: Init, at_start: &[Cond]) -> bool {
    let Ok(plan) = block.init_plan(ir, None) else { return false };
    let around = ir.ancestors(block.op()).take_while(|&op| ir.contains(plan.before, op));
    let repeats =
        around.filter_map(|op| ir.cast::<For>(op)).filter(|each| !plan.loops.contains(each)).collect_vec();
    let first = |expr: &Expr| {
        repeats.iter().fold(expr.clone(), |expr, each| expr.with(each.variable(ir), &each.lower(ir)))
    };
    let bound = |cond: &Cond| {
        cond.map(|expr| {
            block.axes(ir).iter().fold(expr.clone(), |expr, axis| expr.with(axis.variable, &axis.binding))
        })
    };
    let at_start = at_start.iter().map(bound).collect_vec();
    let facts = std::cell::LazyCell::new(|| Facts::within(ir, block.body(ir)));
    let starts_first = at_start
        .iter()
        .map(|cond| cond.map(first))
        .all(|cond| cond.as_constant().unwrap_or_else(|| facts.proves(&cond)))
        && block.guard(ir).iter().all(|cond| cond.map(first).as_constant() != Some(false));
    let starts_once = repeats.iter().all(|each| {
        let is_first = Cond::equal(each.variable(ir), each.lower(ir));
        at_start.contains(&is_first) || facts.with(&at_start).proves(&is_first)
    });
    let (own, all) = (accesses(ir, init.op()), accesses(ir, plan.before));
    let mut others = all.iter().filter(|other| !ir.contains(block.op(), other.op));
    let is_disturbed =
        others.any(|other| other.writes && own.iter().any(|access| access.storage(ir) == other.storage(ir)));
    starts_first && starts_once && !is_disturbed
}

//! The stages of a region as one function, in which the number of the task chooses the stage.

use super::rings::{Region, TASK_WORD};
use itertools::Itertools;
use terrace_analysis::Facts;
use terrace_dialects::func::{Func, Outline, extent_bindings};
use terrace_dialects::hls::Stage;
use terrace_dialects::rt;
use terrace_dialects::tir::{If, Load, replace_index};
use terrace_ir::{Body, Builder, Captures, Cond, Expr, Name, Place, Symbol, Traits};

/// Replaces the region by an `rt.tasks`, and returns the function that it calls.
pub(super) fn outline(ir: &mut Body, region: &Region, name: Name) -> Body {
    choose_stage(ir, region);
    let (op, loc) = (region.op.op(), ir.loc(region.op));
    // Constants then stay known, and a view is no second parameter for one storage.
    let is_repeated = |op| ir.has(op, Traits::PURE) && ir.regions(op).is_empty();
    let captures = Captures::of(ir, std::iter::once(region.state).chain(ir.free_values(op)), &is_repeated);
    let caller = Func::of(ir).expect("a region is in a function");
    let extents = extent_bindings(ir, caller).into_iter().map(|binding| binding.name).collect_vec();

    let (b, mut outline) = (&mut Builder::before(ir, op), Outline::new(name, loc));
    captures
        .passed
        .iter()
        .for_each(|&value| outline.pass(b, value, |size| Facts::default().at_least_zero(size)));
    extents.into_iter().for_each(|extent| outline.pass_extent(b, extent));
    rt::Tasks::build(b, Symbol(name), &outline.arguments, region.plan);
    outline.copy(ir, captures.repeated.into_iter().chain(ir.ops(region.op.body(ir))));
    ir.erase(op);
    outline.body
}

/// Moves what the stages share out of the region, and turns each stage into a branch.
fn choose_stage(ir: &mut Body, region: &Region) {
    let (block, loc) = (region.op.body(ir), ir.loc(region.op));
    let (stages, shared): (Vec<_>, Vec<_>) = ir.ops(block).partition(|&op| ir.is::<Stage>(op));
    shared.into_iter().for_each(|op| ir.insert(op, Place::Before(region.op.op())));
    let b = &mut Builder::new(ir, Place::Start(block), loc);
    let task = Load::at(b, region.state, &[TASK_WORD.into()]);
    let task = Expr::from(b.named(task, "task"));
    for op in stages {
        let stage: Stage = ir.cast(op).expect("partitioned as a stage");
        let (mut rest, count) = (&task - region.network.tasks_of(stage).start as i64, stage.count(ir) as i64);
        let branch = If::guarded(&mut Builder::before(ir, op), &[Cond::ge(&rest, 0), Cond::lt(&rest, count)]);
        ir.move_ops(stage.body(ir), Place::End(branch.then(ir)));
        for (variable, extent) in stage.variables(ir).to_vec().into_iter().zip(stage.grid(ir)).rev() {
            replace_index(ir, variable, &rest.modulo(extent));
            rest = rest.floor_div(extent);
        }
        ir.erase(op);
    }
}

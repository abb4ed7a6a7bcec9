//! The stages of a region as one function, in which the number of the task chooses the stage.

use super::rings::{Region, TASK_WORD};
use itertools::Itertools;
use terrace_analysis::Facts;
use terrace_dialects::func::{EXTENT_ATTR, Func, Return, extent_bindings};
use terrace_dialects::hls::Stage;
use terrace_dialects::rt;
use terrace_dialects::tir::{BufferType, If, Load, View, index_value, replace_index};
use terrace_ir::{
    Attr, Body, Builder, Captures, Cond, Expr, Mapping, Name, Place, Symbol, Traits, Type, VISIBILITY, Value,
};

/// Replaces the region by an `rt.tasks`, and returns the function that it calls.
pub(super) fn outline(ir: &mut Body, region: &Region, name: Name) -> Body {
    choose_stage(ir, region);
    let (op, loc) = (region.op.op(), ir.loc(region.op));
    // Constants then stay known, and a view is no second parameter for one storage.
    let is_repeated = |op| ir.has(op, Traits::PURE) && ir.regions(op).is_empty();
    let captures = Captures::of(ir, std::iter::once(region.state).chain(ir.free_values(op)), &is_repeated);
    let caller = Func::of(ir).expect("a region is in a function");
    let extents = extent_bindings(ir, caller).into_iter().map(|binding| binding.name).collect_vec();

    let b = &mut Builder::before(ir, op);
    let mut arguments = captures.passed.iter().map(|&value| as_argument(b, value)).collect_vec();
    arguments.extend(extents.iter().map(|&name| index_value(b, &Expr::extent(name))));
    rt::Tasks::build(b, Symbol(name), &arguments, region.plan);

    let mut body = Func::create(name, &ir.types(&arguments), &[], loc);
    let function = Func::of(&body).expect("it was made as one");
    let (entry, parameters) =
        (function.entry(&body).expect("it has a body"), function.parameters(&body).to_vec());
    body.set_attr(function.op(), VISIBILITY, Attr::string("private"));
    for (position, name) in (captures.passed.len()..).zip(extents) {
        function.set_parameter_attr(&mut body, position, EXTENT_ATTR, Some(Attr::string(&name)));
    }
    let (inside, mut mapping) = (&mut Builder::new(&mut body, Place::End(entry), loc), Mapping::default());
    for (&value, parameter) in captures.passed.iter().zip(parameters) {
        let ty = ir.ty(value);
        inside.set_value_name(parameter, ir.value_name(value));
        mapping.insert(
            value,
            if inside.ty(parameter) == ty { parameter } else { View::emit(inside, parameter, 0, ty) },
        );
    }
    for original in captures.repeated.into_iter().chain(ir.ops(region.op.body(ir))) {
        let copy = inside.import_op(ir, original, &mut mapping);
        inside.put(copy);
    }
    Return::build(inside, &[]);
    ir.erase(op);
    body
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

/// A temporary's extent may be below 0, which a parameter's may not.
fn as_argument(b: &mut Builder<'_>, value: Value) -> Value {
    let Some(ty) = BufferType::of(b.ty(value)) else { return value };
    let clamped = |extent: &Expr| Facts::default().simplify(&extent.maximum(0));
    let passed = Type::from(BufferType { shape: ty.shape.iter().map(clamped).collect(), ..ty });
    if passed == b.ty(value) { value } else { View::emit(b, value, 0, passed) }
}

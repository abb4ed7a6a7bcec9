//! Making each launch a function of its own.

use itertools::Itertools;
use terrace_dialects::func::{Outline, extents_used};
use terrace_dialects::simt::{KERNEL_ATTR, Launch, launch_of};
use terrace_dialects::tir::{self, BufferType};
use terrace_ir::{
    Attr, Body, Builder, Expr, Mapping, Name, Op, Place, Result, Set, Symbol, Symbols, Traits, Value, ensure,
    unused_name,
};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Moves each `simt.launch` into a private function marked `simt.kernel`, and calls that. Its
    /// parameters are the extents, storage and scalars that the launch uses. Constants and views are
    /// made again inside.
    pub static OUTLINE_KERNELS = Module("outline-kernels", outline_kernels)
}

fn outline_kernels(module: &mut Body, _: &PassContext<'_>) -> Result<()> {
    let mut taken: Set<Name> = Symbols::new(module).names().map(Name::from).collect();
    let mut kernels = Vec::new();
    for (stub, ir) in module.nested_bodies_mut().filter(|(_, ir)| launch_of(ir).is_none()) {
        for launch in ir.all::<Launch>(ir.root()) {
            let stem = format!("{}.{}", ir.symbol_name(ir.root()).unwrap_or("".into()), launch.name(ir));
            let name = unused_name(&stem, |name| !taken.insert(name));
            kernels.push((stub, outline(ir, launch, name)?));
        }
    }
    for (host, kernel) in kernels {
        let stub = module.adopt(kernel);
        module.insert(stub, Place::Before(host));
    }
    Ok(())
}

/// Copies into the launch what costs less to make than to pass, and what cannot be passed.
fn sink_definitions(ir: &mut Body, launch: Launch) {
    loop {
        let sinks = |value: Value| {
            let op = ir.defining_op(value)?;
            let is_number = ir.has(op, Traits::CONSTANT) && !BufferType::is(ir.ty(value));
            let is_cheap = is_number || ir.is::<tir::View>(op) || ir.is::<tir::Index>(op);
            is_cheap.then_some((value, op))
        };
        let users = ir.ops(launch.body(ir)).collect_vec();
        let outside = users.iter().flat_map(|&op| ir.free_values(op));
        let outside = outside.filter(|&value| !ir.is_defined_inside(value, launch.op()));
        let found: Vec<(Value, Op)> = outside.unique().filter_map(sinks).collect();
        if found.is_empty() {
            return;
        }
        for (value, op) in found.into_iter().rev() {
            let copy = ir.clone_op(op, &mut Mapping::default());
            ir.insert(copy, Place::Start(launch.body(ir)));
            let inside = ir.results(copy)[0];
            // The launch's own counts keep the value from outside.
            for user in ir.ops(launch.body(ir)).collect_vec() {
                ir.replace_uses_within(user, value, inside);
            }
            if !ir.is_used(value) {
                ir.erase(op);
            }
        }
    }
}

fn outline(ir: &mut Body, launch: Launch, name: Name) -> Result<Body> {
    sink_definitions(ir, launch);
    let (loc, mut captured) = (ir.loc(launch), ir.free_values(launch.op()));
    captured.sort_by_key(|&value| (!BufferType::is(ir.ty(value)), value));
    for &value in &captured {
        let (ty, shown) = (ir.ty(value), ir.show(&value));
        ensure!(ty.lanes().is_none(), loc, "expected no vector from outside the launch, found {shown}");
        let is_chosen =
            BufferType::is(ty) && ir.defining_op(value).is_some_and(|op| !ir.operands(op).is_empty());
        ensure!(
            !is_chosen,
            ir.value_loc(value),
            "expected a parameter, an allocation or a constant for a kernel's buffer, found {shown}"
        );
    }
    let (extents, mut outline) = (extents_used(ir, launch.op(), &captured), Outline::new(name, loc));
    outline.body.set_attr(outline.body.root(), KERNEL_ATTR, Attr::unit());
    let b = &mut Builder::before(ir, launch);
    extents.into_iter().for_each(|extent| outline.pass_extent(b, extent));
    // A kernel holds its launch and nothing else, so that it has no room for a view.
    captured.into_iter().for_each(|value| outline.pass(b, value, Expr::clone));
    tir::Call::build(b, Symbol(name), &outline.arguments, &[]);
    outline.copy(ir, [launch.op()]);
    ir.erase(launch);
    Ok(outline.body)
}

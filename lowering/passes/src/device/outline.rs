//! Making each launch a function of its own.

use itertools::Itertools;
use terrace_dialects::func::{EXTENT_ATTR, Func, Return};
use terrace_dialects::simt::{KERNEL_ATTR, Launch, launch_of};
use terrace_dialects::tir::{self, BufferType, index_value};
use terrace_ir::{
    Attr, Body, Builder, Expr, Mapping, Name, Op, Place, Result, Set, Symbol, Symbols, Traits, VISIBILITY,
    Value, ensure,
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
            let names = (0..).map(|n| Name::from(if n == 0 { stem.clone() } else { format!("{stem}_{n}") }));
            let name = { names }.find(|&name| taken.insert(name)).expect("some number is free");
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

fn extents_used(ir: &Body, launch: Launch, captured: &[Value]) -> Vec<Name> {
    let mut names = Vec::new();
    let note = &mut |expr: &Expr| {
        names.extend(expr.extents());
        expr.clone()
    };
    let results = ir.pre_order(launch.op()).flat_map(|op| ir.results(op));
    for &value in captured.iter().chain(results) {
        ir.ty(value).map_indices(note);
    }
    for op in ir.pre_order(launch.op()) {
        ir.indices(op).iter().for_each(|expr| drop(note(expr)));
    }
    names.into_iter().sorted().dedup().collect()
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
    let extents = extents_used(ir, launch, &captured);
    let b = &mut Builder::before(ir, launch);
    let values = extents.iter().map(|&extent| index_value(b, &Expr::extent(extent)));
    let arguments = values.chain(captured.iter().copied()).collect_vec();
    tir::Call::build(b, Symbol(name), &arguments, &[]);

    let mut kernel = Func::create(name, &ir.types(&arguments), &[], loc);
    let (function, root) = (Func::of(&kernel).expect("just made"), kernel.root());
    kernel.set_attr(root, VISIBILITY, Attr::string("private"));
    kernel.set_attr(root, KERNEL_ATTR, Attr::unit());
    let parameters = function.parameters(&kernel).to_vec();
    for (position, &extent) in extents.iter().enumerate() {
        function.set_parameter_attr(&mut kernel, position, EXTENT_ATTR, Some(Attr::string(&extent)));
        kernel.set_value_name(parameters[position], extent);
    }
    let mut mapping = Mapping::default();
    for (&outside, &inside) in captured.iter().zip(&parameters[extents.len()..]) {
        kernel.set_value_name(inside, ir.value_name(outside));
        mapping.insert(outside, inside);
    }
    let (copy, entry) = (kernel.import_op(ir, launch.op(), &mut mapping), kernel.entry().expect("just made"));
    let b = &mut Builder::new(&mut kernel, Place::End(entry), loc);
    b.put(copy);
    Return::build(b, &[]);
    ir.erase(launch);
    Ok(kernel)
}

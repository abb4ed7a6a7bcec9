//! Temporaries that are too large for a thread's own memory.

use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{Alloc, BufferType, Scope, View};
use terrace_dialects::{Shaped, element_bytes};
use terrace_ir::{Body, Builder, Expr, Value};

/// The most that a thread keeps for itself. A driver reserves this for every thread that could run.
const MAX_PRIVATE_BYTES: i64 = 8 << 10;

/// Gives each thread, or each block for a shared temporary, a slice of one buffer outside the launch.
pub(super) fn move_large_temporaries(ir: &mut Body, launch: Launch) {
    let mut room = MAX_PRIVATE_BYTES;
    for alloc in ir.all::<Alloc>(launch.op()) {
        let ty = BufferType::of_value(ir, alloc.buffer(ir));
        let size: Expr = ty.shape.iter().map(|extent| extent.maximum(0)).product();
        let is_shared = ty.scope == Scope::Shared && ir.parent(alloc.op()) == Some(launch.op());
        match size.as_constant().map(|size| size.saturating_mul(element_bytes(ty.element))) {
            Some(_) if is_shared => {}
            Some(bytes) if bytes <= room => room -= bytes,
            _ => move_out(ir, launch, alloc, size, if is_shared { 3 } else { 6 }),
        }
    }
}

/// The first `axes` of the launch tell apart those that need a slice.
fn move_out(ir: &mut Body, launch: Launch, alloc: Alloc, size: Expr, axes: usize) {
    let (buffer, loc) = (alloc.buffer(ir), ir.loc(alloc));
    let ids: Vec<Value> = ir.arguments(launch.body(ir))[..axes].to_vec();
    let counts = launch.extents(ir)[..axes].to_vec();
    if counts.iter().any(|count| !count.vars().is_empty()) {
        // No type can say how large the buffer would be. The emitter refuses the temporary.
        return;
    }
    let ty = BufferType::of_value(ir, buffer);
    let whole = Shaped { shape: [counts, vec![size]].concat(), element: ty.element };
    let start = whole.position(&ids.into_iter().map(Expr::from).chain([0.into()]).collect::<Vec<_>>());
    let shape = whole.shape.iter().map(|extent| extent.maximum(0)).collect();
    let outside = Alloc::build(&mut Builder::before(ir, launch), BufferType { shape, ..ty }.into());
    outside.set_overread(ir, alloc.overread(ir));
    ir.set_loc(outside.op(), loc);
    let slices = outside.buffer(ir);
    ir.set_value_name(slices, ir.value_name(buffer).map(|name| format!("{name}_slices").into()));
    let ty = ir.ty(buffer);
    let slice = View::emit(&mut Builder::before(ir, alloc), slices, start, ty);
    ir.replace_op(alloc, &[slice]);
}

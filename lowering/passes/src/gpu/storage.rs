//! Changing the shape, scope and place of a temporary.

use crate::loops::buffer_position;
use terrace_analysis::accesses;
use terrace_dialects::tir::{Alloc, BufferType, Scope, View, users_of_storage};
use terrace_ir::{Body, Builder, Expr, Op, Set, Type, Use, Value};

pub(super) fn written_storages(ir: &Body, op: Op) -> Set<Option<Value>> {
    accesses(ir, op).into_iter().filter(|access| access.writes).map(|access| access.storage(ir)).collect()
}

pub(super) fn scope_of(ir: &Body, buffer: Value) -> Scope {
    BufferType::of_value(ir, buffer).scope
}

pub(super) fn set_scope(ir: &mut Body, buffer: Value, scope: Scope) {
    let views =
        users_of_storage(ir, buffer).into_iter().filter_map(|op| Some(ir.cast::<View>(op)?.buffer(ir)));
    for each in views.chain([buffer]).collect::<Vec<_>>() {
        ir.set_type(each, BufferType { scope, ..BufferType::of_value(ir, each) }.into());
    }
}

pub(super) fn new_buffer(
    builder: &mut Builder<'_>,
    name: &str,
    shape: Vec<Expr>,
    element: Type,
    scope: Scope,
) -> Value {
    let buffer = Alloc::emit(builder, BufferType { shape, element, scope }.into());
    builder.named(buffer, name)
}

/// Makes a temporary `extent` copies of itself, of which its uses take the one at `index`.
pub(super) fn add_axis(ir: &mut Body, alloc: Alloc, index: &Expr, extent: Expr) {
    let buffer = alloc.buffer(ir);
    let (mut ty, users) = (BufferType::of_value(ir, buffer), ir.users(buffer));
    if users.iter().all(|&user| buffer_position(ir, user).is_some()) {
        for user in users {
            let indices = [vec![index.clone()], ir.index_field(user, "indices")].concat();
            ir.set_index_field(user, "indices", indices);
        }
    } else {
        let (uses, own): (Vec<Use>, _) = (ir.uses(buffer).collect(), ir.ty(buffer));
        let size: Expr = ty.shape.iter().map(|extent| extent.maximum(0)).product();
        let view = View::emit(&mut Builder::after(ir, alloc), buffer, index * size, own);
        uses.into_iter().for_each(|at| ir.set_operand(at, view));
    }
    ty.shape.insert(0, extent);
    ir.set_type(buffer, ty.into());
}

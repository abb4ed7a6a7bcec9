//! Accesses to buffers, whatever their op, and the storage behind them.

use terrace_analysis::Facts;
use terrace_dialects::Shaped;
use terrace_dialects::tir::{
    Alloc, BufferType, Constant, Gather, Load, Prefetch, Scatter, Store, VLoad, VStore, View, storage_of,
};
use terrace_ir::{Body, Builder, Expr, Op, Place, Traits, Value, ValueDef};

pub(super) fn is_load(ir: &Body, op: Op) -> bool {
    ir.is::<Load>(op) || ir.is::<VLoad>(op) || ir.is::<Gather>(op)
}

fn is_store(ir: &Body, op: Op) -> bool {
    ir.is::<Store>(op) || ir.is::<VStore>(op) || ir.is::<Scatter>(op)
}

/// The position of the buffer among the operands of an op that subscripts it with `indices`.
pub(crate) fn buffer_position(ir: &Body, op: Op) -> Option<usize> {
    if is_store(ir, op) { Some(1) } else { (is_load(ir, op) || ir.is::<Prefetch>(op)).then_some(0) }
}

/// Whether two buffers may share an element that either of them writes.
fn may_overlap(ir: &Body, a: Value, b: Value) -> bool {
    let is_distinct = |storage: Value| match ir.def(storage) {
        ValueDef::Result(op, _) => ir.is::<Alloc>(op) || ir.is::<Constant>(op),
        ValueDef::Argument(block, _) => Some(block) == ir.entry(),
    };
    let (a, b) = (storage_of(ir, a), storage_of(ir, b));
    a == b || !is_distinct(a) || !is_distinct(b)
}

/// Whether a read of `buffer` must stay on its side of an op: the op may write it, or may be the
/// check that makes the read safe.
pub(super) fn pins_reads(ir: &Body, op: Op, buffer: Value) -> bool {
    ir.pre_order(op).any(|inner| match buffer_position(ir, inner) {
        Some(position) => is_store(ir, inner) && may_overlap(ir, ir.operands(inner)[position], buffer),
        None => !is_transparent(ir, inner) && ir.effects(inner).writes,
    })
}

/// Whether a write of `buffer` must stay on its side of an op.
pub(super) fn pins_writes(ir: &Body, op: Op, buffer: Value) -> bool {
    ir.pre_order(op).any(|inner| match buffer_position(ir, inner) {
        Some(position) => may_overlap(ir, ir.operands(inner)[position], buffer),
        None => !is_transparent(ir, inner) && (ir.effects(inner).writes || ir.effects(inner).reads),
    })
}

/// Whether the op has no effects but those of the ops that it holds.
fn is_transparent(ir: &Body, op: Op) -> bool {
    ir.has(op, Traits::RECURSIVE) && !ir.name(op).traits().intersects(Traits::READS | Traits::WRITES)
}

/// The row-major position of an element. Subscripts that split a fused index give that index back.
pub(super) fn position(ir: &Body, buffer: Value, indices: &[Expr]) -> Expr {
    Shaped::of(ir.ty(buffer)).expect("verified to be a buffer").position(indices).recombine()
}

/// All of a buffer, along one axis. The view stands beside the buffer's definition and is shared.
pub(super) fn flat_view(ir: &mut Body, buffer: Value) -> Value {
    let ty = BufferType::of_value(ir, buffer);
    if ty.shape.len() == 1 {
        return buffer;
    }
    let place = match ir.def(buffer) {
        ValueDef::Result(op, _) => Place::After(op),
        ValueDef::Argument(block, _) => Place::Start(block),
    };
    let facts = Facts::within(ir, ir.entry().expect("the function has a body"));
    let clamped = |extent| facts.at_least_zero(extent);
    let flat = BufferType { shape: vec![ty.shape.iter().map(clamped).product()], ..ty }.into();
    let nearby = std::iter::successors(ir.resolve(place).1, |&op| ir.next(op));
    let mut views = nearby.map_while(|op| ir.cast::<View>(op));
    let is_it =
        |view: &View| view.source(ir) == buffer && view.offset(ir).is(0) && ir.ty(view.buffer(ir)) == flat;
    if let Some(view) = views.find(is_it) {
        return view.buffer(ir);
    }
    let view = View::emit(&mut Builder::new(ir, place, ir.value_loc(buffer)), buffer, 0, flat);
    ir.set_value_name(view, ir.value_name(buffer).map(|name| format!("{name}_flat").into()));
    view
}

//! `--canonicalize`, and the patterns that the built-in dialects bring to it.
//!
//! Each pattern holds for every value: integers wrap, and floats have NaN, infinities and two
//! zeros. A rebuilt op loses its overflow flags, which may no longer be true of it.

mod bits;
mod casts;
mod control;
mod indices;
mod select;
mod sums;

use terrace_dialects::{arith, tir};
use terrace_ir::{AttrKind, Body, Datum, Int, Op, OpState, Traits, Type, TypedOp, Value};
use terrace_rewrite::{Decline, Patterns, Rewriter, canonicalization, pass, rewrite_greedily};

pass! {
    /// Folds constants, removes dead ops, and rewrites ops to their simplest form.
    ///
    /// Results never change, whatever the values. Each `tir.block` keeps its bindings and the loops
    /// around it, so a schedule applies afterwards as it did before.
    pub static CANONICALIZE = Any("canonicalize", |ir, _| rewrite_greedily(ir, Patterns::canonical()));
}

canonicalization!(constant_to_the_right);

/// `c + x` is `x + c`, for every commutative op, so that other rules look on one side only.
fn constant_to_the_right(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    require(rw.has(op, Traits::COMMUTATIVE), "it is not commutative")?;
    let [lhs, rhs] = operands(rw, op)?;
    require(is_constant(rw, lhs) && !is_constant(rw, rhs), "no constant stands alone on the left")?;
    rw.set_operands(op, &[rhs, lhs]);
    Some(())
}

fn require(condition: bool, otherwise: &str) -> Option<()> {
    condition.or_decline(otherwise)
}

fn operands<const N: usize>(ir: &Body, op: impl Into<Op>) -> Option<[Value; N]> {
    ir.operands(op.into()).try_into().ok()
}

fn definer<T: TypedOp>(ir: &Body, value: Value) -> Option<T> {
    ir.defined_by(value)
        .or_decline_with(|| format!("{} does not come from `{}`", ir.show(&value), T::op_name()))
}

/// The operands of the `T` that defines a value.
fn inputs<T: TypedOp, const N: usize>(ir: &Body, value: Value) -> Option<[Value; N]> {
    operands(ir, definer::<T>(ir, value)?)
}

/// Both orders of a commutative op's operands.
fn either_way([a, b]: [Value; 2]) -> [[Value; 2]; 2] {
    [[a, b], [b, a]]
}

fn is_constant(ir: &Body, value: Value) -> bool {
    ir.defining_op(value).is_some_and(|op| ir.has(op, Traits::CONSTANT))
}

/// The integer that a scalar or vector constant holds in every lane, in the signed range.
fn integer(ir: &Body, value: Value) -> Option<Int> {
    let datum = match ir.attr(*definer::<arith::Constant>(ir, value)?, "value")?.kind() {
        AttrKind::Scalar(datum, _) => datum.clone(),
        AttrKind::Dense(dense) if dense.is_splat() && dense.ty().lanes().is_some() => dense.get(0),
        _ => return None,
    };
    if let Datum::Int(int) = datum { Some(int) } else { None }
}

/// Whether a constant is this integer in the signed range, where the `i1` true is -1.
fn is_integer(ir: &Body, value: Value, wanted: i64) -> bool {
    integer(ir, value).and_then(|int| int.to_i64()) == Some(wanted)
}

/// The `x` of a value that is `~x`.
fn negated(ir: &Body, value: Value) -> Option<Value> {
    let [x, ones] = inputs::<arith::XOrI, 2>(ir, value)?;
    is_integer(ir, ones, -1).then_some(x).or_decline("the `arith.xori` is not with all ones")
}

fn result_type(ir: &Body, op: impl Into<Op>) -> Type {
    ir.ty(ir.results(op.into())[0])
}

/// Makes an op that has no attributes.
fn emit<T: TypedOp>(rw: &mut Rewriter<'_>, operands: &[Value], ty: Type) -> Value {
    let state = OpState::new(T::op_name());
    let op = rw.add(OpState { operands: operands.into(), results: [ty][..].into(), ..state });
    rw.results(op)[0]
}

fn replace(rw: &mut Rewriter<'_>, op: impl Into<Op>, value: Value) -> Option<()> {
    rw.replace_op(op, &[value]);
    Some(())
}

/// Replaces an op by a `T` of the same result type.
fn replace_by<T: TypedOp>(rw: &mut Rewriter<'_>, op: impl Into<Op>, operands: &[Value]) -> Option<()> {
    let op = op.into();
    let value = emit::<T>(rw, operands, result_type(rw, op));
    replace(rw, op, value)
}

/// Whether the op is or holds a block, and so must stay as a schedule expects it.
fn holds_block(ir: &Body, op: impl Into<Op>) -> bool {
    ir.pre_order(op.into()).any(|inner| ir.is::<tir::Block>(inner))
}

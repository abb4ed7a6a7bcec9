//! Chains of casts. A step that loses bits or rounds is never skipped.

use super::{inputs, operands, replace, replace_by, require, result_type};
use std::cmp::Ordering;
use terrace_dialects::arith::{Bitcast, ExtF, ExtSI, ExtUI, IndexCast, IndexCastUI, TruncF, TruncI};
use terrace_ir::{Body, TypedOp, Value};
use terrace_rewrite::{Rewriter, canonicalization};

canonicalization!(
    merge_casts::<ExtSI, ExtSI, ExtSI>,
    merge_casts::<ExtUI, ExtUI, ExtUI>,
    merge_casts::<ExtSI, ExtUI, ExtUI>,
    merge_casts::<ExtF, ExtF, ExtF>,
    merge_casts::<TruncI, TruncI, TruncI>,
    merge_casts::<IndexCast, ExtSI, IndexCast>,
    merge_casts::<IndexCastUI, ExtUI, IndexCastUI>,
    needless_bitcast,
    merge_casts::<Bitcast, Bitcast, Bitcast>,
    narrow_extension::<TruncI, ExtSI>,
    narrow_extension::<TruncI, ExtUI>,
    narrow_extension::<TruncF, ExtF>,
    round_trip::<IndexCast>,
    round_trip::<IndexCastUI>,
);

fn width(ir: &Body, value: Value) -> Option<u32> {
    ir.ty(value).scalar().bit_width()
}

/// The input of the `Inner` cast that feeds a cast.
fn origin<Inner: TypedOp>(ir: &Body, op: impl TypedOp) -> Option<Value> {
    let [middle] = operands(ir, op)?;
    inputs::<Inner, 1>(ir, middle).map(|[x]| x)
}

/// `outer(inner(x))` is `merged(x)`.
fn merge_casts<Outer: TypedOp, Inner: TypedOp, Merged: TypedOp>(
    op: Outer,
    rw: &mut Rewriter<'_>,
) -> Option<()> {
    let x = origin::<Inner>(rw, op)?;
    replace_by::<Merged>(rw, op, &[x])
}

/// A bitcast to the same type is its input.
fn needless_bitcast(op: Bitcast, rw: &mut Rewriter<'_>) -> Option<()> {
    let x = op.input(rw);
    require(rw.ty(x) == result_type(rw, op), "the types differ")?;
    replace(rw, op, x)
}

/// `trunc(ext(x))` is `x`, or the one cast that leads from `x` to the same type.
fn narrow_extension<Trunc: TypedOp, Ext: TypedOp>(op: Trunc, rw: &mut Rewriter<'_>) -> Option<()> {
    let x = origin::<Ext>(rw, op)?;
    let ty = result_type(rw, op);
    match ty.scalar().bit_width().cmp(&width(rw, x)) {
        Ordering::Less => replace_by::<Trunc>(rw, op, &[x]),
        Ordering::Greater => replace_by::<Ext>(rw, op, &[x]),
        // f16 and bf16 differ at one width.
        Ordering::Equal => {
            require(ty == rw.ty(x), "the two formats differ").and_then(|()| replace(rw, op, x))
        }
    }
}

/// Casting there and back gives `x` if the type between is at least as wide.
fn round_trip<T: TypedOp>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let ([middle], x) = (operands(rw, op)?, origin::<T>(rw, op)?);
    require(
        rw.ty(x) == result_type(rw, op) && width(rw, middle) >= width(rw, x),
        "the trip ends at another type, or passes a narrower one",
    )?;
    replace(rw, op, x)
}

//! Bitwise ops, minima and maxima.

use super::{
    either_way, emit, inputs, integer, negated, operands, replace, replace_by, require, result_type,
};
use terrace_dialects::arith::{self, AndI, ExtSI, ExtUI, MaxSI, MinSI, OrI, XOrI};
use terrace_ir::{Int, TypedOp, Value};
use terrace_rewrite::{Decline, Rewriter, canonicalization};

canonicalization!(
    cancel_xor,
    absorb_repeat::<AndI>,
    absorb_repeat::<OrI>,
    meet_complement::<AndI, 0>,
    meet_complement::<OrI, -1>,
    extend_last::<AndI>,
    extend_last::<OrI>,
    extend_last::<XOrI>,
    against_extreme::<MaxSI>,
    against_extreme::<MinSI>,
);

/// `(a ^ b) ^ b` is `a`.
fn cancel_xor(op: XOrI, rw: &mut Rewriter<'_>) -> Option<()> {
    let cancel = |[inner, outer]: [Value; 2]| {
        either_way(inputs::<XOrI, 2>(rw, inner)?).into_iter().find(|&[_, b]| b == outer)
    };
    let [a, _] = either_way(operands(rw, op)?).into_iter().find_map(cancel).or_decline("nothing cancels")?;
    replace(rw, op, a)
}

/// `(a & b) & b` is `a & b`, and likewise for `|`.
fn absorb_repeat<T: TypedOp>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let repeats =
        |&[inner, outer]: &[Value; 2]| inputs::<T, 2>(rw, inner).is_some_and(|both| both.contains(&outer));
    let [inner, _] =
        either_way(operands(rw, op)?).into_iter().find(repeats).or_decline("no operand repeats")?;
    replace(rw, op, inner)
}

/// `x & ~x` is 0, and `x | ~x` is -1.
fn meet_complement<T: TypedOp, const RESULT: i64>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let meets = either_way(operands(rw, op)?).into_iter().any(|[x, other]| negated(rw, other) == Some(x));
    require(meets, "neither operand is the complement of the other")?;
    let ty = result_type(rw, op);
    let result = arith::int(rw, RESULT, ty);
    replace(rw, op, result)
}

/// `ext(a) & ext(b)` is `ext(a & b)`, for each bitwise op and either extension.
fn extend_last<T: TypedOp>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    fn through<T: TypedOp, Ext: TypedOp>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
        let [lhs, rhs] = operands(rw, op)?;
        let ([a], [b]) = (inputs::<Ext, 1>(rw, lhs)?, inputs::<Ext, 1>(rw, rhs)?);
        require(rw.ty(a) == rw.ty(b), "the narrow types differ")?;
        let narrow = emit::<T>(rw, &[a, b], rw.ty(a));
        replace_by::<Ext>(rw, op, &[narrow])
    }
    through::<T, ExtSI>(op, rw).or_else(|| through::<T, ExtUI>(op, rw))
}

/// `max(x, MIN)` is `x` and `max(x, MAX)` is `MAX`; the reverse for `min`.
fn against_extreme<T: TypedOp>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let [x, bound] = operands(rw, op)?;
    let value = integer(rw, bound)?;
    let (least, greatest) = Int::range(rw.ty(x).scalar().int_width()?, true);
    require(value == least || value == greatest, "the constant is neither end of the range")?;
    let bound_wins = (value == greatest) == rw.is::<MaxSI>(op.into());
    replace(rw, op, if bound_wins { bound } else { x })
}

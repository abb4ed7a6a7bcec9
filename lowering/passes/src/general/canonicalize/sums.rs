//! Sums and products. Wrapping integers form a ring, so its laws hold for every value.

use super::{either_way, inputs, integer, is_integer, operands, replace, replace_by, require, result_type};
use terrace_dialects::arith::{self, AddI, DivF, MulF, MulI, NegF, SubI};
use terrace_ir::{Body, Int, Op, TypedOp, Value};
use terrace_rewrite::{Decline, Rewriter, canonicalization};

canonicalization!(
    cancel_in_sum,
    cancel_in_difference,
    merge_offsets::<AddI>,
    merge_offsets::<SubI>,
    add_negation,
    merge_factors,
    cancel_signs::<MulF>,
    cancel_signs::<DivF>,
);

/// `(a - b) + b` is `a`.
fn cancel_in_sum(op: AddI, rw: &mut Rewriter<'_>) -> Option<()> {
    let cancel = |[difference, addend]: [Value; 2]| {
        let [a, b] = inputs::<SubI, 2>(rw, difference)?;
        (b == addend).then_some(a)
    };
    let a = either_way(operands(rw, op)?).into_iter().find_map(cancel).or_decline("nothing cancels")?;
    replace(rw, op, a)
}

/// `(a + b) - b` is `a`, and `(a - b) - a` is `0 - b`.
fn cancel_in_difference(op: SubI, rw: &mut Rewriter<'_>) -> Option<()> {
    let [lhs, rhs] = operands(rw, op)?;
    if let Some([a, _]) = inputs::<AddI, 2>(rw, lhs).into_iter().flat_map(either_way).find(|&[_, b]| b == rhs)
    {
        return replace(rw, op, a);
    }
    let [a, b] = inputs::<SubI, 2>(rw, lhs)?;
    let ty = rw.ty(a);
    require(a == rhs && (ty == ty.scalar() || ty.lanes().is_some()), "nothing cancels")?;
    let zero = arith::zero(rw, ty);
    replace_by::<SubI>(rw, op, &[zero, b])
}

/// `offset + x`, or `offset - x` if it is negated.
struct Shifted {
    x: Value,
    is_negated: bool,
    offset: Int,
}

fn shifted(ir: &Body, op: Op) -> Option<Shifted> {
    let subtracts = ir.is::<SubI>(op);
    require(subtracts || ir.is::<AddI>(op), "a value is neither a sum nor a difference")?;
    let [lhs, rhs] = operands(ir, op)?;
    Some(match integer(ir, rhs) {
        Some(c) => Shifted { x: lhs, is_negated: false, offset: if subtracts { -&c } else { c } },
        None => Shifted { x: rhs, is_negated: subtracts, offset: integer(ir, lhs)? },
    })
}

/// `(x + c) + d` is `x + (c + d)`, and likewise with subtraction on either side of either op.
fn merge_offsets<T: TypedOp>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let outer = shifted(rw, op.into())?;
    let inner_op = rw.defining_op(outer.x).or_decline("the other operand is an argument")?;
    let inner = shifted(rw, inner_op)?;
    let offset = if outer.is_negated { &outer.offset - &inner.offset } else { &outer.offset + &inner.offset };
    let ty = result_type(rw, op);
    if outer.is_negated != inner.is_negated {
        let offset = arith::int(rw, offset, ty);
        replace_by::<SubI>(rw, op, &[offset, inner.x])
    } else if !outer.is_negated && rw.is::<SubI>(op.into()) && rw.is::<SubI>(inner_op) {
        let offset = arith::int(rw, -&offset, ty);
        replace_by::<SubI>(rw, op, &[inner.x, offset])
    } else {
        let offset = arith::int(rw, offset, ty);
        replace_by::<AddI>(rw, op, &[inner.x, offset])
    }
}

/// `a + b * -1` is `a - b`.
fn add_negation(op: AddI, rw: &mut Rewriter<'_>) -> Option<()> {
    let as_difference = |[a, product]: [Value; 2]| {
        let [b, factor] = inputs::<MulI, 2>(rw, product)?;
        is_integer(rw, factor, -1).then_some([a, b])
    };
    let difference = either_way(operands(rw, op)?)
        .into_iter()
        .find_map(as_difference)
        .or_decline("no term is a product with -1")?;
    replace_by::<SubI>(rw, op, &difference)
}

/// `(x * c) * d` is `x * (c * d)`.
fn merge_factors(op: MulI, rw: &mut Rewriter<'_>) -> Option<()> {
    let [product, d] = operands(rw, op)?;
    let [x, c] = inputs::<MulI, 2>(rw, product)?;
    let (factor, ty) = (&integer(rw, c)? * &integer(rw, d)?, rw.ty(x));
    let factor = arith::int(rw, factor, ty);
    replace_by::<MulI>(rw, op, &[x, factor])
}

/// `-a * -b` is `a * b`, and likewise for a quotient.
fn cancel_signs<T: TypedOp>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let [lhs, rhs] = operands(rw, op)?;
    let ([a], [b]) = (inputs::<NegF, 1>(rw, lhs)?, inputs::<NegF, 1>(rw, rhs)?);
    rw.set_operands(op.into(), &[a, b]);
    Some(())
}

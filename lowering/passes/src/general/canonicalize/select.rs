//! Comparisons and selections.

use super::{
    definer, emit, inputs, integer, is_constant, is_integer, negated, operands, replace, replace_by, require,
    result_type,
};
use terrace_dialects::arith::{self, CmpI, ExtSI, ExtUI, IntPredicate, Select, XOrI};
use terrace_ir::{Body, Int, Type, TypedOp, Value};
use terrace_rewrite::{Decline, Rewriter, canonicalization};

canonicalization!(
    compare_with_constant_last,
    compare_before_extending::<ExtSI>,
    compare_before_extending::<ExtUI>,
    test_of_truth,
    negate_comparison,
    select_on_negation,
    select_on_same_condition,
    select_on_equality,
    select_as_number,
);

/// `c < x` is `x > c`.
fn compare_with_constant_last(op: CmpI, rw: &mut Rewriter<'_>) -> Option<()> {
    use IntPredicate::*;
    let [lhs, rhs] = operands(rw, op)?;
    require(is_constant(rw, lhs) && !is_constant(rw, rhs), "no constant stands alone on the left")?;
    let mirrored = counterpart(op.predicate(rw), &[(Slt, Sgt), (Sle, Sge), (Ult, Ugt), (Ule, Uge)]);
    op.set_predicate(rw, mirrored);
    rw.set_operands(*op, &[rhs, lhs]);
    Some(())
}

/// `!(a < b)` is `a >= b`. This is not so for floats, which are left alone.
fn negate_comparison(op: XOrI, rw: &mut Rewriter<'_>) -> Option<()> {
    use IntPredicate::*;
    let comparison = definer::<CmpI>(rw, negated(rw, op.result(rw))?)?;
    let opposite =
        counterpart(comparison.predicate(rw), &[(Eq, Ne), (Slt, Sge), (Sle, Sgt), (Ult, Uge), (Ule, Ugt)]);
    let [a, b] = operands(rw, comparison)?;
    let result = CmpI::emit(rw, opposite, a, b);
    replace(rw, op, result)
}

/// The other half of the predicate's pair, or itself if it is in none.
fn counterpart(predicate: IntPredicate, pairs: &[(IntPredicate, IntPredicate)]) -> IntPredicate {
    let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    both_ways.into_iter().find(|&(from, _)| from == predicate).map_or(predicate, |(_, to)| to)
}

/// Whether an `==` or `!=` is the former.
fn is_equality(ir: &Body, op: CmpI) -> Option<bool> {
    let predicate = op.predicate(ir);
    require(matches!(predicate, IntPredicate::Eq | IntPredicate::Ne), "the comparison tests an order")?;
    Some(predicate == IntPredicate::Eq)
}

/// `ext(a) == ext(b)` is `a == b`.
fn compare_before_extending<Ext: TypedOp>(op: CmpI, rw: &mut Rewriter<'_>) -> Option<()> {
    let [lhs, rhs] = operands(rw, op)?;
    let ([a], [b]) = (inputs::<Ext, 1>(rw, lhs)?, inputs::<Ext, 1>(rw, rhs)?);
    require(rw.ty(a) == rw.ty(b), "the narrow types differ")?;
    is_equality(rw, op)?;
    rw.set_operands(*op, &[a, b]);
    Some(())
}

/// For an `i1`, `x == true`, `x != false` and `ext(x) != 0` are `x`.
fn test_of_truth(op: CmpI, rw: &mut Rewriter<'_>) -> Option<()> {
    let [lhs, rhs] = operands(rw, op)?;
    require(is_constant(rw, rhs), "the right side is not a constant")?;
    let x = if is_equality(rw, op)? {
        is_integer(rw, rhs, -1).then_some(lhs).or_decline("the constant is not true")?
    } else {
        require(is_integer(rw, rhs, 0), "the constant is not 0")?;
        inputs::<ExtUI, 1>(rw, lhs).or(inputs::<ExtSI, 1>(rw, lhs)).map_or(lhs, |[x]| x)
    };
    require(rw.ty(x).scalar() == Type::bool(), "the left side is not an i1")?;
    replace(rw, op, x)
}

/// `select(!c, a, b)` is `select(c, b, a)`.
fn select_on_negation(op: Select, rw: &mut Rewriter<'_>) -> Option<()> {
    let [condition, a, b] = operands(rw, op)?;
    let condition = negated(rw, condition)?;
    rw.set_operands(*op, &[condition, b, a]);
    Some(())
}

/// `select(c, select(c, a, _), select(c, _, b))` is `select(c, a, b)`, on either side alone too.
fn select_on_same_condition(op: Select, rw: &mut Rewriter<'_>) -> Option<()> {
    let [condition, if_true, if_false] = operands(rw, op)?;
    let inner = |value: Value| inputs::<Select, 3>(rw, value).filter(|inner| inner[0] == condition);
    let (a, b) =
        (inner(if_true).map_or(if_true, |[_, a, _]| a), inner(if_false).map_or(if_false, |[_, _, b]| b));
    require((a, b) != (if_true, if_false), "neither choice is a select on the same condition")?;
    rw.set_operands(*op, &[condition, a, b]);
    Some(())
}

/// For integers, `select(a == b, a, b)` is `b`, and `select(a != b, a, b)` is `a`.
fn select_on_equality(op: Select, rw: &mut Rewriter<'_>) -> Option<()> {
    let [condition, a, b] = operands(rw, op)?;
    let comparison = definer::<CmpI>(rw, condition)?;
    require([[a, b], [b, a]].contains(&operands(rw, comparison)?), "the comparison is of other values")?;
    replace(rw, op, if is_equality(rw, comparison)? { b } else { a })
}

/// `select(c, 1, 0)` is `c` as a number, and `select(c, 0, 1)` is `!c` as one.
fn select_as_number(op: Select, rw: &mut Rewriter<'_>) -> Option<()> {
    let ([mut condition, a, b], ty) = (operands(rw, op)?, result_type(rw, op));
    let (a, b, mask) = (integer(rw, a)?, integer(rw, b)?, rw.ty(condition));
    let one = Int::from(1i64).wrap(ty.scalar().int_width().filter(|&width| width > 0)?);
    require(
        mask == ty.with_scalar(Type::bool()) && !ty.scalar().is_index(),
        "the result is an index, or has lanes that the condition lacks",
    )?;
    require((a == one && b.is_zero()) || (a.is_zero() && b == one), "the choices are not 0 and 1")?;
    if a.is_zero() {
        let truth = arith::int(rw, -1i64, mask);
        condition = emit::<XOrI>(rw, &[condition, truth], mask);
    }
    if ty == mask { replace(rw, op, condition) } else { replace_by::<ExtUI>(rw, op, &[condition]) }
}

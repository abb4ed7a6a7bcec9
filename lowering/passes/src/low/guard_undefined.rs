//! Guards around the operations that machines leave undefined for some operands.

use super::calculate::{Calculate, expand_each, redo};
use terrace_dialects::arith::{FloatPredicate::*, IntPredicate, *};
use terrace_ir::{Body, Builder, Int, Op, Result, Value};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Keeps from divisions, shifts and float-to-integer casts the operands on which LLVM and C
    /// leave them undefined, and selects the defined result instead. A safe constant needs no guard.
    pub static GUARD_UNDEFINED = Any("guard-undefined", guard_undefined)
}

fn guard_undefined(ir: &mut Body, _: &PassContext<'_>) -> Result<()> {
    expand_each(ir, |b, op| match b.name(op).as_str() {
        "arith.divsi" | "arith.divui" | "arith.remsi" | "arith.remui" => guard_division(b, op),
        "arith.shli" | "arith.shrui" | "arith.shrsi" => guard_shift(b, op),
        "arith.fptosi" | "arith.fptoui" => {
            let integer = b.scalar_type(b.results(op)[0]);
            Some(saturate(b, op, |b, in_range| redo(b, op, &[in_range], integer)))
        }
        _ => None,
    });
    Ok(())
}

/// Whether the value may be, in some lane, an integer that `is_unsafe` accepts.
fn may_be(ir: &Body, value: Value, is_unsafe: impl Fn(&Int) -> bool) -> bool {
    ir.constant(value).is_none_or(|constant| constant.lanes().iter().any(|lane| is_unsafe(lane.int())))
}

/// Divides by 1 in place of 0 and -1, and then corrects the result.
fn guard_division(b: &mut Builder<'_>, op: Op) -> Option<Value> {
    let (x, y) = (b.operands(op)[0], b.operands(op)[1]);
    let is_signed = b.is::<DivSI>(op) || b.is::<RemSI>(op);
    let is_quotient = b.is::<DivSI>(op) || b.is::<DivUI>(op);
    if !may_be(b, y, |y| y.is_zero() || (is_signed && y.to_i64() == Some(-1))) {
        return None;
    }
    let by_zero = b.compare(y, IntPredicate::Eq, 0);
    // One bit has no signed 1. Its only other divisor leaves the dividend as it is.
    let result = if b.width(x) == 1 {
        if is_quotient { x } else { b.operand_like(x, 0) }
    } else {
        let by_minus_one = is_signed.then(|| b.compare(y, IntPredicate::Eq, -1));
        let is_special = by_minus_one.map_or(by_zero, |other| b.binary::<OrI>(by_zero, other));
        let (divisor, scalar) = (b.unless(y, is_special, 1), b.scalar_type(x));
        let result = redo(b, op, &[x, divisor], scalar);
        by_minus_one.filter(|_| is_quotient).map_or(result, |by_minus_one| {
            let negated = negate(b, x);
            b.unless(result, by_minus_one, negated)
        })
    };
    Some(if is_quotient { b.unless(result, by_zero, 0) } else { b.unless(result, by_zero, x) })
}

pub(super) fn negate(b: &mut Builder<'_>, x: Value) -> Value {
    let zero = b.operand_like(x, 0);
    b.binary::<SubI>(zero, x)
}

fn guard_shift(b: &mut Builder<'_>, op: Op) -> Option<Value> {
    let (x, amount) = (b.operands(op)[0], b.operands(op)[1]);
    let (width, scalar) = (b.width(x), b.scalar_type(x));
    let greatest = Int::from(i64::from(width) - 1);
    if !may_be(b, amount, |amount| amount.unsigned(width) > greatest) {
        return None;
    }
    let clamped = b.binary::<MinUI>(amount, greatest.clone());
    let shifted = redo(b, op, &[x, clamped], scalar);
    if b.is::<ShRSI>(op) {
        return Some(shifted);
    }
    let is_oversized = b.compare(amount, IntPredicate::Ugt, greatest);
    Some(b.unless(shifted, is_oversized, 0))
}

/// The result of a float-to-integer cast, given a conversion that is right for floats in range.
pub(super) fn saturate(
    b: &mut Builder<'_>,
    cast: Op,
    convert: impl FnOnce(&mut Builder<'_>, Value) -> Value,
) -> Value {
    let (x, width, is_signed) = (b.operands(cast)[0], b.width(b.results(cast)[0]), b.is::<FPToSI>(cast));
    let (least, greatest) = Int::range(width, is_signed);
    // A power of two is exact in every format, or else rounds to an infinity, which serves as well.
    let high = 2f64.powi((width - u32::from(is_signed)) as i32);
    let low = if is_signed { -high } else { 0.0 };
    let too_high = b.compare_floats(x, Oge, high);
    let too_low = b.compare_floats(x, Ole, low);
    let low_or_nan = b.compare_floats(x, Ule, low);
    let is_outside = b.binary::<OrI>(too_high, low_or_nan);
    let in_range = b.unless(x, is_outside, 0.0);
    let converted = convert(b, in_range);
    let converted = if is_signed { b.unless(converted, too_low, least) } else { converted };
    b.unless(converted, too_high, greatest)
}

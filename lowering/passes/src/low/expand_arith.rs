//! The `arith` ops that no machine has, in terms of those that all have.

use super::calculate::{Calculate, expand_each};
use super::guard_undefined::{negate, saturate};
use terrace_dialects::arith::{IntPredicate::*, *};
use terrace_dialects::math::{AbsI, CountLeadingZeros};
use terrace_dialects::tile::TF32_DROPPED_BITS;
use terrace_ir::{Body, Builder, FloatKind, Op, Result, Type, TypedOp, Value};
use terrace_rewrite::{PassContext, pass};

pass! {
    /// Expands divisions that round up or down, `maxnumf` and `minnumf`, extended sums and products,
    /// `tile.round_tf32`, and conversions between floats and integers of more than 64 bits.
    pub static EXPAND_ARITH = Any("expand-arith", expand_arith)
}

const F64_FRACTION_BITS: i64 = 52;
const F64_BIAS: i64 = 1023;

fn expand_arith(ir: &mut Body, _: &PassContext<'_>) -> Result<()> {
    expand_extended(ir);
    expand_each(ir, expansion);
    Ok(())
}

/// Computes each sum or product that has two results in a type that holds both.
pub(crate) fn expand_extended(ir: &mut Body) {
    for op in ir.walk(ir.root()) {
        let (is_sum, is_signed) = (ir.is::<AddUIExtended>(op), ir.is::<MulSIExtended>(op));
        if !(is_sum || is_signed || ir.is::<MulUIExtended>(op)) {
            continue;
        }
        let b = &mut Builder::before(ir, op);
        let (x, y) = (b.operands(op)[0], b.operands(op)[1]);
        let width = b.width(x);
        let results = if is_sum {
            let sum = b.binary::<AddI>(x, y);
            [sum, b.compare(sum, Ult, x)]
        } else {
            let [x, y] = [x, y].map(|factor| b.resize_as(factor, 2 * width, is_signed));
            let product = b.binary::<MulI>(x, y);
            [product, b.binary::<ShRUI>(product, i64::from(width))].map(|half| b.resize(half, width))
        };
        ir.replace_op(op, &results);
    }
}

/// What replaces an op of one result, if no machine has it.
pub(crate) fn expansion(b: &mut Builder<'_>, op: Op) -> Option<Value> {
    let result = b.results(op)[0];
    Some(match (b.name(op).as_str(), b.operands(op)) {
        ("arith.floordivsi", &[x, y]) => divide_signed::<SubI>(b, x, y, Slt),
        ("arith.ceildivsi", &[x, y]) => divide_signed::<AddI>(b, x, y, Sge),
        ("arith.ceildivui", &[x, y]) => {
            let (quotient, is_inexact) = divide::<DivUI, RemUI>(b, x, y);
            step::<AddI>(b, quotient, is_inexact)
        }
        ("tile.round_tf32", &[x]) => {
            let (bits, is_nan) = (b.bits(x), b.compare_floats(x, FloatPredicate::Uno, x));
            let nudged = b.binary::<AddI>(bits, 1 << (TF32_DROPPED_BITS - 1));
            let kept = b.binary::<AndI>(nudged, -1 << TF32_DROPPED_BITS);
            let rounded = b.make::<Bitcast>(&[kept], Type::f32());
            b.unless(rounded, is_nan, f64::NAN)
        }
        ("arith.maxnumf", &[x, y]) => ignoring_nan::<MaximumF>(b, x, y),
        ("arith.minnumf", &[x, y]) => ignoring_nan::<MinimumF>(b, x, y),
        ("arith.sitofp" | "arith.uitofp", &[x]) if b.width(x) > 64 => integer_to_float(b, op),
        ("arith.fptosi" | "arith.fptoui", _) if b.width(result) > 64 => {
            saturate(b, op, |b, in_range| float_to_wide(b, in_range, b.width(result)))
        }
        _ => return None,
    })
}

/// The truncated quotient, and whether it differs from the true one. Dividing by 0 is exact.
fn divide<Div: TypedOp, Rem: TypedOp>(b: &mut Builder<'_>, x: Value, y: Value) -> (Value, Value) {
    let (quotient, remainder) = (b.binary::<Div>(x, y), b.binary::<Rem>(x, y));
    let (has_remainder, has_divisor) = (b.compare(remainder, Ne, 0), b.compare(y, Ne, 0));
    (quotient, b.binary::<AndI>(has_remainder, has_divisor))
}

fn step<Step: TypedOp>(b: &mut Builder<'_>, x: Value, condition: Value) -> Value {
    let stepped = b.binary::<Step>(x, 1);
    b.unless(x, condition, stepped)
}

/// Steps an inexact quotient away from zero if its sign, compared with 0, is `side`.
fn divide_signed<Step: TypedOp>(b: &mut Builder<'_>, x: Value, y: Value, side: IntPredicate) -> Value {
    let (quotient, is_inexact) = divide::<DivSI, RemSI>(b, x, y);
    let sign = b.binary::<XOrI>(x, y);
    let is_on_side = b.compare(sign, side, 0);
    let went_the_wrong_way = b.binary::<AndI>(is_inexact, is_on_side);
    step::<Step>(b, quotient, went_the_wrong_way)
}

fn ignoring_nan<Extreme: TypedOp>(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let [x, y] = [(x, y), (y, x)].map(|(value, other)| {
        let is_nan = b.compare_floats(value, FloatPredicate::Uno, value);
        b.unless(value, is_nan, other)
    });
    b.binary::<Extreme>(x, y)
}

/// A `sitofp` or `uitofp` of more than 53 bits, rounded once. The bits that do not fit in an f64
/// (or for an f64 result, in a word) are gathered into the lowest that does, which preserves
/// whether the value lies below, on or above a tie.
pub(super) fn integer_to_float(b: &mut Builder<'_>, cast: Op) -> Value {
    let (x, scalar, is_signed) =
        (b.operands(cast)[0], b.scalar_type(b.results(cast)[0]), b.is::<SIToFP>(cast));
    let kept_bits = if scalar == Type::f64() { 64 } else { FloatKind::F64.precision() };
    let magnitude = if is_signed { b.unary::<AbsI>(x) } else { x };
    let width = b.width(x);
    let zeros = b.unary::<CountLeadingZeros>(magnitude);
    let zeros = b.resize(zeros, 64);
    let spare = b.operand_like(zeros, i64::from(width - kept_bits));
    let dropped = b.binary::<SubI>(spare, zeros);
    let dropped = b.binary::<MaxSI>(dropped, 0);

    let amount = b.resize(dropped, width);
    let top = b.binary::<ShRUI>(magnitude, amount);
    let restored = b.binary::<ShLI>(top, amount);
    let is_inexact = b.compare(restored, Ne, magnitude);
    let (top, sticky) = (b.resize(top, 64), b.resize(is_inexact, 64));
    let top = b.binary::<OrI>(top, sticky);
    let top = b.make::<UIToFP>(&[top], Type::f64());

    let exponent = b.binary::<MinUI>(dropped, F64_BIAS);
    let biased = b.binary::<AddI>(exponent, F64_BIAS);
    let scale = b.binary::<ShLI>(biased, F64_FRACTION_BITS);
    let scale = b.make::<Bitcast>(&[scale], Type::f64());
    let mut float = b.binary::<MulF>(top, scale);
    if is_signed {
        let (is_negative, negated) = (b.compare(x, Slt, 0), b.unary::<NegF>(float));
        float = b.unless(float, is_negative, negated);
    }
    b.reformat(float, scalar)
}

/// Truncates a float that is in range by shifting its significand into place.
fn float_to_wide(b: &mut Builder<'_>, x: Value, width: u32) -> Value {
    let double = b.reformat(x, Type::f64());
    let bits = b.bits(double);
    let fraction = b.binary::<AndI>(bits, (1 << F64_FRACTION_BITS) - 1);
    let significand = b.binary::<OrI>(fraction, 1 << F64_FRACTION_BITS);
    let exponent = b.binary::<ShRUI>(bits, F64_FRACTION_BITS);
    let exponent = b.binary::<AndI>(exponent, 2 * F64_BIAS + 1);
    let left = b.binary::<SubI>(exponent, F64_BIAS + F64_FRACTION_BITS);
    let right = negate(b, left);
    let [left, right] = [left, right].map(|amount| b.binary::<MaxSI>(amount, 0));

    let whole = b.binary::<ShRUI>(significand, right);
    let (whole, left) = (b.resize(whole, width), b.resize(left, width));
    let magnitude = b.binary::<ShLI>(whole, left);
    let (is_negative, negated) = (b.compare(bits, Slt, 0), negate(b, magnitude));
    b.unless(magnitude, is_negative, negated)
}

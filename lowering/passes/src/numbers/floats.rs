//! Between fixed point and floats, with one rounding.

use super::fixed::{Exact, machine_width, shift_amount};
use crate::low::calculate::Calculate;
use terrace_dialects::arith::{IntPredicate::*, *};
use terrace_dialects::hls::{Format, Overflow, Rounding};
use terrace_dialects::math::{AbsI, CountLeadingZeros};
use terrace_ir::{Builder, FloatKind, Type, Value};

/// The exponent of the greatest power of two.
fn bias(kind: FloatKind) -> i64 {
    (1 << (kind.width() - kind.precision() - 1)) - 1
}

/// Shifts the float's significand to where its exponent says.
pub(super) fn from_float(b: &mut Builder<'_>, x: Value, to: Format) -> Value {
    let kind = if b.width(x) == 64 { FloatKind::F64 } else { FloatKind::F32 };
    let (x, fraction_bits) = (b.reformat(x, Type::float(kind)), i64::from(kind.precision()) - 1);
    let (bits, all_ones) = (b.bits(x), 2 * bias(kind) + 1);
    let exponent = b.binary::<ShRUI>(bits, fraction_bits);
    let exponent = b.binary::<AndI>(exponent, all_ones);
    let fraction = b.binary::<AndI>(bits, (1 << fraction_bits) - 1);
    let (is_normal, normal) = (b.compare(exponent, Ne, 0), b.binary::<OrI>(fraction, 1 << fraction_bits));
    let (magnitude, is_nan) =
        (b.unless(fraction, is_normal, normal), b.compare_floats(x, FloatPredicate::Uno, x));
    let (magnitude, zero) = (b.unless(magnitude, is_nan, 0), b.operand_like(bits, 0));
    let (is_negative, negated) = (b.compare(bits, Slt, 0), b.binary::<SubI>(zero, magnitude));
    let significand = b.unless(magnitude, is_negative, negated);

    let left = b.binary::<MaxSI>(exponent, 1);
    let left = b.binary::<AddI>(left, to.fraction - bias(kind) - fraction_bits);
    // Shifted by the width, anything but 0 is out of range and has no bit left in it.
    let is_infinite = b.compare(exponent, Eq, all_ones);
    let left = b.unless(left, is_infinite, i64::from(to.width));
    let right = b.binary::<SubI>(zero, left);
    let [left, right] = [left, right].map(|amount| b.binary::<MaxSI>(amount, 0));
    let whole = match to.rounding {
        Rounding::Floor => b.binary::<ShRSI>(significand, right),
        Rounding::Round => {
            let doubled = b.binary::<ShLI>(significand, 1);
            let with_half = b.binary::<ShRSI>(doubled, right);
            let raised = b.binary::<AddI>(with_half, 1);
            b.binary::<ShRSI>(raised, 1)
        }
    };
    let headroom = if to.overflow == Overflow::Saturate { kind.precision() + 1 } else { 0 };
    let width = machine_width(to.width + headroom);
    let left = b.binary::<MinSI>(left, i64::from(to.width));
    let (whole, left) = (b.resize_as(whole, width, true), shift_amount(b, left, width));
    let raw = Format { fraction: to.fraction, ..Format::integer(width, true) };
    Exact::read(b.binary::<ShLI>(whole, left), raw).fit(b, to)
}

pub(super) fn to_float(b: &mut Builder<'_>, x: Value, from: Format, ty: Type) -> Value {
    let kind = ty.float_kind().expect("a float");
    // Scaling is exact if every step is a normal number, and then only one conversion may round.
    let is_direct = |&via: &FloatKind| {
        let (width, limit) = (i64::from(from.width), bias(via));
        let is_normal = width < limit && from.fraction.abs() < limit && width - from.fraction < limit;
        is_normal && (via == kind || from.width <= via.precision())
    };
    let Some(via) = [FloatKind::F32, FloatKind::F64].into_iter().find(is_direct).map(Type::float) else {
        let double = rounded_as_integer(b, x, from, kind);
        return b.reformat(double, ty);
    };
    let whole = if from.is_signed { b.make::<SIToFP>(&[x], via) } else { b.make::<UIToFP>(&[x], via) };
    let scaled = b.binary::<MulF>(whole, 0.5f64.powi(from.fraction as i32));
    b.reformat(scaled, ty)
}

/// An f64 that `kind` holds exactly, or else that overflows it.
fn rounded_as_integer(b: &mut Builder<'_>, x: Value, from: Format, kind: FloatKind) -> Value {
    let width = machine_width(from.width + 1).max(64);
    let x = b.resize_as(x, width, from.is_signed);
    let magnitude = b.unary::<AbsI>(x);
    let zeros = b.unary::<CountLeadingZeros>(magnitude);
    let zeros = b.resize(zeros, 64);
    let spare = b.operand_like(zeros, i64::from(width - kind.precision()));
    let dropped = b.binary::<SubI>(spare, zeros);
    let dropped = b.binary::<MaxSI>(dropped, (from.fraction + kind.least_exponent()).max(0));

    let (doubled, amount) = (b.binary::<ShLI>(magnitude, 1), b.resize(dropped, width));
    let with_half = b.binary::<ShRUI>(doubled, amount);
    let restored = b.binary::<ShLI>(with_half, amount);
    let (is_above_half, with_half) = (b.compare(restored, Ne, doubled), b.resize(with_half, 64));
    let (is_above_half, floored) = (b.resize(is_above_half, 64), b.binary::<ShRUI>(with_half, 1));
    let is_odd = b.binary::<AndI>(floored, 1);
    let half_goes_up = b.binary::<OrI>(is_above_half, is_odd);
    let kept = b.binary::<AddI>(with_half, half_goes_up);
    let kept = b.binary::<ShRUI>(kept, 1);

    // The power of two comes in two halves, since it may itself be subnormal or overflow.
    let limit = bias(FloatKind::F64);
    let exponent = b.binary::<SubI>(dropped, from.fraction);
    let exponent = b.binary::<MinSI>(exponent, 2 * limit);
    let half = b.binary::<ShRSI>(exponent, 1);
    let halves = [half, b.binary::<SubI>(exponent, half)];
    let float = halves.into_iter().fold(b.make::<SIToFP>(&[kept], Type::f64()), |float, exponent| {
        let biased = b.binary::<AddI>(exponent, limit);
        let power = b.binary::<ShLI>(biased, i64::from(FloatKind::F64.precision()) - 1);
        let power = b.make::<Bitcast>(&[power], Type::f64());
        b.binary::<MulF>(float, power)
    });
    let (is_negative, negated) = (b.compare(x, Slt, 0), b.unary::<NegF>(float));
    b.unless(float, is_negative, negated)
}

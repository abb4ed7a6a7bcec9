//! f16 and bf16 on machines that compute only in f32 and f64.

use super::calculate::{Calculate, expand_each, redo};
use super::expand_arith::integer_to_float;
use terrace_dialects::arith::{IntPredicate::*, *};
use terrace_dialects::math::{AbsF, CopySign, Exp, Exp2, Fma};
use terrace_dialects::simt::{ESTIMATE_ATTR, launch_of};
use terrace_dialects::tir::Reduce;
use terrace_ir::{Attr, Body, Builder, FloatKind, Op, Result, Traits, Type, Value};
use terrace_rewrite::{PassContext, pass};
use terrace_target::Kind;

pass! {
    /// Computes each f16 and bf16 op in f32 and rounds its result, then expands the conversions
    /// that the target lacks into integer arithmetic. Without a target, it lacks them all.
    /// Afterwards halves are only moved, selected and bitcast, or converted by an instruction. A CUDA kernel
    /// also keeps its sums, differences and products of f16.
    pub static EXPAND_HALF = Any("expand-half", expand_half)
}

const SIGN: i64 = 0x8000;
const MAGNITUDE: i64 = 0x7fff;
const F16_INFINITY: i64 = 0x7c00;
const F16_NAN: i64 = 0x7e00;
const BF16_QUIET: i64 = 0x40;
const F32_INFINITY: i64 = 0x7f80_0000;
/// The fraction bits that f32 has beyond f16's.
const F16_DROPPED_BITS: i64 = 13;
/// The difference between the exponent biases of f32 and f16.
const F16_REBIAS: i64 = 112;

fn expand_half(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let converts_f16 = context.target().is_ok_and(|target| target.has_f16_conversions());
    let is_cuda = context.target().is_ok_and(|target| target.kind() == Kind::Cuda) && launch_of(ir).is_some();
    expand_each(ir, |b, op| match is_cuda && b.ty(b.results(op)[0]) == Type::float(FloatKind::F16) {
        true => compute_on_cuda(b, op),
        false => compute_wider(b, op),
    });
    expand_each(ir, |b, op| expand_conversion(b, op, converts_f16));
    Ok(())
}

fn half_kind(ir: &Body, value: Value) -> Option<FloatKind> {
    ir.ty(value).scalar().float_kind().filter(|kind| kind.width() == 16)
}

/// f32 has over twice the precision of a half, so rounding twice equals rounding once for
/// `+ - * /` and square roots.
fn compute_wider(b: &mut Builder<'_>, op: Op) -> Option<Value> {
    let (result, operands) = (b.results(op)[0], b.operands(op).to_vec());
    let is_arithmetic = matches!(b.name(op).dialect(), "arith" | "math") && b.has(op, Traits::ELEMENTWISE);
    let only_moves = b.is::<Select>(op) || b.is::<Bitcast>(op) || b.is::<ExtF>(op) || b.is::<TruncF>(op);
    if !(is_arithmetic || b.is::<Reduce>(op)) || only_moves {
        return None;
    }
    half_kind(b, result).or_else(|| half_kind(b, operands[0]))?;
    let scalar = b.scalar_type(result);
    if b.is::<NegF>(op) || b.is::<AbsF>(op) || b.is::<CopySign>(op) {
        return Some(change_sign(b, op, &operands));
    }
    let wide = if b.is::<SIToFP>(op) || b.is::<UIToFP>(op) {
        // An integer that f32 rounds is beyond the range of f16, but not of bf16.
        match b.width(operands[0]) {
            width if width <= FloatKind::F32.precision() || half_kind(b, result) == Some(FloatKind::F16) => {
                redo(b, op, &operands, Type::f32())
            }
            width if width <= FloatKind::F64.precision() => redo(b, op, &operands, Type::f64()),
            _ => return Some(integer_to_float(b, op)),
        }
    } else if b.is::<Fma>(op) {
        multiply_add_to_odd(b, &operands)
    } else {
        let widened: Vec<Value> = operands.iter().map(|&x| b.reformat(x, Type::f32())).collect();
        if half_kind(b, result).is_none() {
            return Some(redo(b, op, &widened, scalar));
        }
        redo(b, op, &widened, Type::f32())
    };
    Some(b.reformat(wide, scalar))
}

/// CUDA adds and multiplies f16 itself, and its estimates of f32 have twice the bits that f16 needs.
fn compute_on_cuda(b: &mut Builder<'_>, op: Op) -> Option<Value> {
    let (operands, half) = (b.operands(op).to_vec(), b.ty(b.results(op)[0]));
    let estimated = |b: &mut Builder<'_>, value: Value| {
        let op = b.defining_op(value).expect("just made");
        b.set_attr(op, ESTIMATE_ATTR, Attr::unit());
        value
    };
    let wide = if b.is::<AddF>(op) || b.is::<SubF>(op) || b.is::<MulF>(op) {
        return None;
    } else if b.is::<Exp>(op) {
        let x = b.reformat(operands[0], Type::f32());
        let exponent = b.binary::<MulF>(x, std::f64::consts::LOG2_E);
        let power = b.unary::<Exp2>(exponent);
        estimated(b, power)
    } else if b.is::<DivF>(op) {
        // One step of Newton's method leaves the quotient on the right side of every tie between halves.
        let y = b.reformat(operands[1], Type::f32());
        let one = b.operand_like(y, 1.0);
        let inverse = b.binary::<DivF>(one, y);
        let inverse = estimated(b, inverse);
        if is_float(b, operands[0], 1.0) {
            // No inverse of a half lies near enough to a tie to need it.
            return Some(b.reformat(inverse, half));
        }
        let x = b.reformat(operands[0], Type::f32());
        let (guess, negated) = (b.binary::<MulF>(x, inverse), b.unary::<NegF>(y));
        let rest = Fma::emit(b, negated, guess, x);
        // The rest is NaN where an operand is infinite or the divisor zero, and the guess is right then.
        let (better, is_off) =
            (Fma::emit(b, rest, inverse, guess), b.compare_floats(rest, FloatPredicate::One, 0.0));
        b.unless(guess, is_off, better)
    } else {
        return compute_wider(b, op);
    };
    Some(b.reformat(wide, half))
}

fn change_sign(b: &mut Builder<'_>, op: Op, operands: &[Value]) -> Value {
    let bits = b.bits(operands[0]);
    let mut changed =
        if b.is::<NegF>(op) { b.binary::<XOrI>(bits, SIGN) } else { b.binary::<AndI>(bits, MAGNITUDE) };
    if let Some(&source) = operands.get(1) {
        let source = b.bits(source);
        let sign = b.binary::<AndI>(source, SIGN);
        changed = b.binary::<OrI>(changed, sign);
    }
    b.make::<Bitcast>(&[changed], b.scalar_type(operands[0]))
}

/// In f64 the product is exact, and Knuth's two-sum recovers what the addition loses.
fn multiply_add_to_odd(b: &mut Builder<'_>, operands: &[Value]) -> Value {
    let [x, y, addend] = [0, 1, 2].map(|at| b.reformat(operands[at], Type::f64()));
    let product = b.binary::<MulF>(x, y);
    let sum = b.binary::<AddF>(product, addend);
    let addend_part = b.binary::<SubF>(sum, product);
    let product_part = b.binary::<SubF>(sum, addend_part);
    let product_error = b.binary::<SubF>(product, product_part);
    let addend_error = b.binary::<SubF>(addend, addend_part);
    let error = b.binary::<AddF>(product_error, addend_error);
    round_to_odd(b, sum, sum, error)
}

/// Turns `nearest` into whichever neighbour of the exact value has an odd significand, unless it
/// is exact. Rounding that to a narrower format equals rounding the exact value. `error` is the
/// exact value less `nearest`, in f64, and `signed_like` is an f64 with the sign of `nearest`.
fn round_to_odd(b: &mut Builder<'_>, nearest: Value, signed_like: Value, error: Value) -> Value {
    let is_inexact = b.compare_floats(error, FloatPredicate::One, 0.0);
    let (sign, error_sign) = (b.bits(signed_like), b.bits(error));
    let signs = b.binary::<XOrI>(sign, error_sign);
    let went_outwards = b.compare(signs, Slt, 0);
    let bits = b.bits(nearest);
    let step = b.resize(went_outwards, b.width(bits));
    let truncated = b.binary::<SubI>(bits, step);
    let odd = b.binary::<OrI>(truncated, 1);
    let chosen = b.unless(bits, is_inexact, odd);
    b.make::<Bitcast>(&[chosen], b.scalar_type(nearest))
}

fn expand_conversion(b: &mut Builder<'_>, op: Op, converts_f16: bool) -> Option<Value> {
    if !b.is::<ExtF>(op) && !b.is::<TruncF>(op) {
        return None;
    }
    let (mut x, result) = (b.operands(op)[0], b.results(op)[0]);
    let (kind, scalar) = (half_kind(b, x).or_else(|| half_kind(b, result))?, b.scalar_type(result));
    let is_native = converts_f16 && kind == FloatKind::F16;
    if is_native && b.width(x).max(b.width(result)) == 32 {
        return None;
    }
    if b.is::<ExtF>(op) {
        let single = if is_native { b.reformat(x, Type::f32()) } else { widen(b, x, kind) };
        return Some(b.reformat(single, scalar));
    }
    if b.width(x) == 64 {
        let nearest = b.reformat(x, Type::f32());
        let restored = b.reformat(nearest, Type::f64());
        let error = b.binary::<SubF>(x, restored);
        x = round_to_odd(b, nearest, x, error);
    }
    if is_native {
        return Some(b.reformat(x, scalar));
    }
    let bits = if kind == FloatKind::F16 { round_to_f16(b, x) } else { round_to_bf16(b, x) };
    let bits = b.resize(bits, 16);
    Some(b.make::<Bitcast>(&[bits], scalar))
}

fn widen(b: &mut Builder<'_>, x: Value, kind: FloatKind) -> Value {
    let bits = b.bits(x);
    let bits = b.resize(bits, 32);
    let single = if kind == FloatKind::BF16 {
        b.binary::<ShLI>(bits, 16)
    } else {
        // Read as f32, the shifted bits are 2^112 times too small, whether normal or not.
        let magnitude = b.binary::<AndI>(bits, MAGNITUDE);
        let shifted = b.binary::<ShLI>(magnitude, F16_DROPPED_BITS);
        let small = b.make::<Bitcast>(&[shifted], Type::f32());
        let scaled = b.binary::<MulF>(small, 2f64.powi(F16_REBIAS as i32));
        let (finite, special) = (b.bits(scaled), b.binary::<OrI>(shifted, F32_INFINITY));
        let is_special = b.compare(magnitude, Sge, F16_INFINITY);
        let magnitude = b.unless(finite, is_special, special);
        let sign = b.binary::<AndI>(bits, SIGN);
        let sign = b.binary::<ShLI>(sign, 16);
        b.binary::<OrI>(magnitude, sign)
    };
    b.make::<Bitcast>(&[single], Type::f32())
}

/// Shifts right, rounding to nearest with ties to even. A carry runs on into the exponent.
fn shift_rounding(b: &mut Builder<'_>, bits: Value, amount: i64) -> Value {
    let kept = b.binary::<ShRUI>(bits, amount);
    let is_odd = b.binary::<AndI>(kept, 1);
    let nudged = b.binary::<AddI>(bits, (1 << (amount - 1)) - 1);
    let nudged = b.binary::<AddI>(nudged, is_odd);
    b.binary::<ShRUI>(nudged, amount)
}

fn round_to_bf16(b: &mut Builder<'_>, x: Value) -> Value {
    let bits = b.bits(x);
    let rounded = shift_rounding(b, bits, 16);
    let top = b.binary::<ShRUI>(bits, 16);
    let (is_nan, nan) = (b.compare_floats(x, FloatPredicate::Uno, x), b.binary::<OrI>(top, BF16_QUIET));
    b.unless(rounded, is_nan, nan)
}

fn round_to_f16(b: &mut Builder<'_>, x: Value) -> Value {
    // Not `math.absf`: GCC drops that after `exp` and its like, and a NaN would keep its sign.
    let signed = b.bits(x);
    let bits = b.binary::<AndI>(signed, i64::from(i32::MAX));
    let magnitude = b.make::<Bitcast>(&[bits], Type::f32());
    let rebiased = b.binary::<SubI>(bits, F16_REBIAS << 23);
    let normal = shift_rounding(b, rebiased, F16_DROPPED_BITS);
    let normal = b.binary::<MinSI>(normal, F16_INFINITY);
    // The last place of 0.5 in f32 is the least f16, so the addition rounds to a multiple of it.
    let aligned = b.binary::<AddF>(magnitude, 0.5);
    let aligned = b.bits(aligned);
    let subnormal = b.binary::<SubI>(aligned, i64::from(0.5f32.to_bits()));
    let is_subnormal = b.compare(bits, Slt, (F16_REBIAS + 1) << 23);
    let number = b.unless(normal, is_subnormal, subnormal);
    let is_nan = b.compare(bits, Sgt, F32_INFINITY);
    let unsigned = b.unless(number, is_nan, F16_NAN);
    let sign = b.binary::<ShRUI>(signed, 16);
    let sign = b.binary::<AndI>(sign, SIGN);
    b.binary::<OrI>(unsigned, sign)
}

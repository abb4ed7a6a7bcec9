//! `math` functions as straight-line arithmetic, which works on whole vectors. The polynomials
//! are minimax fits, weighted for the error of the final result, and list the constant term first.

use super::calculate::{Calculate, Operand, expand_each};
use std::f64::consts::{LN_2, LOG2_E};
use terrace_dialects::arith::{FloatPredicate::*, *};
use terrace_dialects::math::{AbsF, CopySign, Fma, PowF, Sqrt};
use terrace_dialects::simt::launch_of;
use terrace_ir::{Body, Builder, Op, Result, Type, Value};
use terrace_rewrite::{PassContext, pass};
use terrace_target::{Arch, Kind};

pass! {
    /// Expands f32 `exp`, `log`, `tanh` and `erf` into polynomials that are within 2.2 ulp, with
    /// multiply-adds if the target has them. Also expands `rsqrt` and the tests for NaN and
    /// infinity, and for x86 the minimum and maximum of vectors. Emitters call the C library for the other functions.
    pub static EXPAND_MATH = Any("expand-math", expand_math)
}

const FRACTION_BITS: i64 = 23;
const BIAS: i64 = 127;
/// Adding this rounds to an integer, and leaves it in the low bits.
const ROUNDER: f32 = (3 << (FRACTION_BITS - 1)) as f32;

fn expand_math(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let math = Expander { has_fma: context.target().is_ok_and(|target| target.has_fma()) };
    let is_x86 = context.target().is_ok_and(|it| it.gpu().is_none() && it.cpu().arch == Arch::X86_64);
    // CUDA's own is as close, and has an instruction to build on.
    let has_fast_exp = context.target().is_ok_and(|it| it.kind() == Kind::Cuda) && launch_of(ir).is_some();
    expand_each(ir, |b, op| {
        if is_x86 && (b.is::<MaximumF>(op) || b.is::<MinimumF>(op)) {
            return extremum(b, op);
        }
        if let Some(power) = b.cast::<PowF>(op) {
            // `NaN^0` and `1^NaN` are 1, but the C library makes an exception of signalling NaNs.
            let [x, y] = [power.lhs(b), power.rhs(b)].map(|x| {
                let is_nan = b.compare_floats(x, Uno, x);
                b.unless(x, is_nan, f64::NAN)
            });
            return Some(PowF::emit(b, x, y));
        }
        let &[x] = b.operands(op) else { return None };
        let is_f32 = b.scalar_type(x) == Type::f32();
        Some(match b.name(op).as_str() {
            "math.exp" if is_f32 && !has_fast_exp => math.exp(b, x),
            "math.log" if is_f32 => math.log(b, x),
            "math.tanh" if is_f32 => math.tanh(b, x),
            "math.erf" if is_f32 => math.erf(b, x),
            "math.rsqrt" => {
                let root = b.unary::<Sqrt>(x);
                number_then::<DivF>(b, 1.0, root)
            }
            "math.isnan" => b.compare_floats(x, Uno, x),
            name @ ("math.isinf" | "math.isfinite") => {
                let magnitude = b.unary::<AbsF>(x);
                b.compare_floats(magnitude, if name == "math.isinf" { Oeq } else { Olt }, f64::INFINITY)
            }
            _ => return None,
        })
    });
    Ok(())
}

/// x86's own maximum gives its second operand for NaN and for two zeros. So only a NaN in the first is left
/// to mend, and the sign: a maximum is not negative if the first is not, and a minimum is if the first is.
fn extremum(b: &mut Builder<'_>, op: Op) -> Option<Value> {
    let (&[y, x], is_maximum) = (b.operands(op), b.is::<MaximumF>(op)) else { return None };
    let element = b.scalar_type(x);
    let width = element.bit_width().filter(|&width| b.ty(x) != element && width >= 32)?;
    let is_better = b.compare_floats(x, if is_maximum { Ogt } else { Olt }, y);
    let (chosen, is_number) = (b.unless(y, is_better, x), b.compare_floats(x, Ord, x));
    // In this form, and before the sign, AVX-512 makes both choices in one masked instruction.
    let nan = b.operand_like(x, f64::NAN);
    let chosen = b.unless(nan, is_number, chosen);
    let (chosen, first, magnitude) = (b.bits(chosen), b.bits(x), i64::MAX >> (64 - width));
    let signed = if is_maximum {
        let kept = b.binary::<OrI>(first, magnitude);
        b.binary::<AndI>(chosen, kept)
    } else {
        let sign = b.binary::<AndI>(first, !magnitude);
        b.binary::<OrI>(chosen, sign)
    };
    Some(b.make::<Bitcast>(&[signed], element))
}

/// A binary op whose left operand is a number.
fn number_then<T: terrace_ir::TypedOp>(b: &mut Builder<'_>, number: f64, x: Value) -> Value {
    let number = b.operand_like(x, number);
    b.binary::<T>(number, x)
}

/// `x`, or `limit` where `x` lies on that side of it. NaN stays.
fn clamp(b: &mut Builder<'_>, x: Value, side: FloatPredicate, limit: f64) -> Value {
    let is_beyond = b.compare_floats(x, side, limit);
    b.unless(x, is_beyond, limit)
}

#[derive(Clone, Copy)]
struct Expander {
    has_fma: bool,
}

impl Expander {
    fn multiply_add(self, b: &mut Builder<'_>, x: Value, y: impl Operand, z: impl Operand) -> Value {
        let (y, z) = (b.operand_like(x, y), b.operand_like(x, z));
        if self.has_fma {
            return Fma::emit(b, x, y, z);
        }
        let product = b.binary::<MulF>(x, y);
        b.binary::<AddF>(product, z)
    }

    fn polynomial(self, b: &mut Builder<'_>, x: Value, coefficients: &[f64]) -> Value {
        let (&highest, rest) = coefficients.split_last().expect("a polynomial has a term");
        let highest = b.operand_like(x, highest);
        rest.iter().rev().fold(highest, |sum, &coefficient| self.multiply_add(b, sum, x, coefficient))
    }

    /// `e^r`, and the bits of `ROUNDER + n`, where `x = n ln 2 + r` and `|r| <= ln 2 / 2`.
    fn reduced_exp(self, b: &mut Builder<'_>, x: Value) -> (Value, Value) {
        const EXP: [f64; 7] = [1.0, 1.0, 0.49999994, 0.16666521, 0.041668266, 0.008368676, 0.0013820744];
        // So short that its product with `n` is exact.
        const LN_2_HIGH: f64 = 355.0 / 512.0;
        let rounded = self.multiply_add(b, x, LOG2_E, f64::from(ROUNDER));
        let n = b.binary::<SubF>(rounded, f64::from(ROUNDER));
        let r = self.multiply_add(b, n, -LN_2_HIGH, x);
        let r = self.multiply_add(b, n, LN_2_HIGH - LN_2, r);
        (self.polynomial(b, r, &EXP), b.bits(rounded))
    }

    /// `e^x`, for an `x` that is NaN or lies between -87 and 88.
    fn moderate_exp(self, b: &mut Builder<'_>, x: Value) -> Value {
        let (power, bits) = self.reduced_exp(b, x);
        let exponent = b.binary::<AddI>(bits, BIAS);
        let scale = b.binary::<ShLI>(exponent, FRACTION_BITS);
        let scale = b.make::<Bitcast>(&[scale], Type::f32());
        b.binary::<MulF>(power, scale)
    }

    /// `2^n * e^r`.
    fn exp(self, b: &mut Builder<'_>, x: Value) -> Value {
        // Beyond these the result is infinity or zero already.
        let x = clamp(b, x, Ogt, 89.0);
        let x = clamp(b, x, Olt, -104.0);
        let (power, bits) = self.reduced_exp(b, x);
        // 2^n may be out of range, so it is applied in two halves.
        let both = b.binary::<SubI>(bits, i64::from(ROUNDER.to_bits()) - 2 * BIAS);
        let first = b.binary::<ShRSI>(both, 1);
        let second = b.binary::<SubI>(both, first);
        [first, second].into_iter().fold(power, |product, exponent| {
            let scale = b.binary::<ShLI>(exponent, FRACTION_BITS);
            let scale = b.make::<Bitcast>(&[scale], Type::f32());
            b.binary::<MulF>(product, scale)
        })
    }

    /// `n ln 2 + log(1 + f)`, where `x = 2^n (1 + f)` and `1 + f` lies between the roots of 1/2 and 2.
    fn log(self, b: &mut Builder<'_>, x: Value) -> Value {
        // (log(1 + f) - f) / f^2
        const LOG: [f64; 8] =
            [-0.4999999, 0.33333948, -0.25001785, 0.19962156, -0.16570027, 0.1491678, -0.1430991, 0.08740542];
        let is_subnormal = b.compare_floats(x, Olt, f64::from(f32::MIN_POSITIVE));
        let scaled = b.binary::<MulF>(x, f64::from(1 << FRACTION_BITS));
        let normal = b.unless(x, is_subnormal, scaled);
        let bits = b.bits(normal);
        let from_root = b.binary::<SubI>(bits, i64::from(std::f32::consts::FRAC_1_SQRT_2.to_bits()));
        let exponent = b.binary::<ShRSI>(from_root, FRACTION_BITS);
        let exponent_bits = b.binary::<ShLI>(exponent, FRACTION_BITS);
        let near_one = b.binary::<SubI>(bits, exponent_bits);
        let near_one = b.make::<Bitcast>(&[near_one], Type::f32());
        let f = b.binary::<SubF>(near_one, 1.0);
        let unscaled = b.binary::<SubI>(exponent, FRACTION_BITS);
        let n = b.unless(exponent, is_subnormal, unscaled);
        let n = b.make::<SIToFP>(&[n], Type::f32());

        let (tail, square) = (self.polynomial(b, f, &LOG), b.binary::<MulF>(f, f));
        let log = self.multiply_add(b, tail, square, f);
        let log = self.multiply_add(b, n, LN_2, log);
        let is_infinite_or_nan = b.compare_floats(x, Uge, f64::INFINITY);
        let log = b.unless(log, is_infinite_or_nan, x);
        let is_zero = b.compare_floats(x, Oeq, 0.0);
        let log = b.unless(log, is_zero, f64::NEG_INFINITY);
        let is_negative = b.compare_floats(x, Olt, 0.0);
        b.unless(log, is_negative, f64::NAN)
    }

    /// An odd function: `a + a * near_zero(a^2)` for a magnitude `a` below `limit`, else `far(a)`.
    fn odd(
        self,
        b: &mut Builder<'_>,
        x: Value,
        (limit, near_zero): (f64, &[f64]),
        far: impl FnOnce(&mut Builder<'_>, Value) -> Value,
    ) -> Value {
        let a = b.unary::<AbsF>(x);
        let square = b.binary::<MulF>(a, a);
        let correction = self.polynomial(b, square, near_zero);
        let near = self.multiply_add(b, correction, a, a);
        let (far, is_near) = (far(b, a), b.compare_floats(a, Olt, limit));
        let magnitude = b.unless(far, is_near, near);
        b.binary::<CopySign>(magnitude, x)
    }

    /// Away from zero, `1 - 2 / (e^2a + 1)`.
    fn tanh(self, b: &mut Builder<'_>, x: Value) -> Value {
        const NEAR_ZERO: [f64; 6] = [0.0, -0.3333328, 0.13331409, -0.053736914, 0.02062981, -0.0056944243];
        self.odd(b, x, (0.625, &NEAR_ZERO), |b, a| {
            // From here on it rounds to 1.
            let a = clamp(b, a, Ogt, 10.0);
            let twice = b.binary::<AddF>(a, a);
            let power = self.moderate_exp(b, twice);
            let divisor = b.binary::<AddF>(power, 1.0);
            let shortfall = number_then::<DivF>(b, 2.0, divisor);
            number_then::<SubF>(b, 1.0, shortfall)
        })
    }

    /// Away from zero, `1 - p(a)^4`, which has reached 1 at 4.2.
    fn erf(self, b: &mut Builder<'_>, x: Value) -> Value {
        const NEAR_ZERO: [f64; 7] =
            [0.12837917, -0.37612626, 0.11283579, -0.026853347, 0.005187162, -0.0007997853, 7.806903e-5];
        const ROOT_OF_ERFC: [f64; 8] = [
            1.0039768,
            -0.30257088,
            -0.074087545,
            -0.040528554,
            0.060668495,
            -0.020459577,
            0.002927865,
            -0.00015708718,
        ];
        self.odd(b, x, (1.0, &NEAR_ZERO), |b, a| {
            let a = clamp(b, a, Ogt, 4.2);
            let root = self.polynomial(b, a, &ROOT_OF_ERFC);
            let square = b.binary::<MulF>(root, root);
            let negated = b.unary::<NegF>(square);
            self.multiply_add(b, negated, square, 1.0)
        })
    }
}

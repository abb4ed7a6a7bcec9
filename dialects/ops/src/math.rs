//! The `math` dialect, spelled as upstream spells it.

use crate::arith::{FastMath, kind_of, through_f64, width_of};
use crate::constraints::{FLOAT, INTEGER};
use terrace::{Body, Datum, Evaluate, Evaluator, Int, Type, Value, interface, op};

/// How far, in units in the last place, a target may be from the exact value of an
/// [`Approximate`] op.
pub const MAX_ULPS: u32 = 4;

/// Marks the ops that targets may compute to within [`MAX_ULPS`]. The others are exact.
pub trait Approximate {}

macro_rules! declare {
    ($(#[$doc:meta])* $op:ident $name:literal $format:literal ($first:ident $(, $rest:ident)*) -> $result:expr,
        $evaluator:expr) => {
        $(#[$doc])*
        #[op($name, pure, elementwise, format = $format)]
        pub struct $op {
            #[operand(is = FLOAT)]
            $first: Value,
            $(#[operand(type = $first)] $rest: Value,)*
            #[attr(default = FastMath::empty())]
            fastmath: FastMath,
            #[result(type = $result)]
            result: Value,
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                let evaluator: fn(&Body, terrace::Op) -> Evaluator = $evaluator;
                evaluator(ir, self.op())
            }
        }
    };
}

macro_rules! unary {
    ($($(#[$doc:meta])* $op:ident $name:literal $function:expr;)*) => {$(
        declare!($(#[$doc])* $op $name "$operand {fastmath<$fastmath>} attr-dict : type($operand)"
            (operand) -> operand, |ir, op| through_f64(ir, op, |[x]| $function(x)));
    )*};
}

macro_rules! binary {
    ($($(#[$doc:meta])* $op:ident $name:literal $function:expr;)*) => {$(
        declare!($(#[$doc])* $op $name "$lhs, $rhs {fastmath<$fastmath>} attr-dict : type($lhs)"
            (lhs, rhs) -> lhs, |ir, op| through_f64(ir, op, |[x, y]| $function(x, y)));
    )*};
}

macro_rules! tests {
    ($($(#[$doc:meta])* $op:ident $name:literal $function:expr;)*) => {$(
        declare!($(#[$doc])* $op $name "$operand {fastmath<$fastmath>} attr-dict : type($operand)"
            (operand) -> operand.with_scalar(Type::bool()), |ir, op| {
                let kind = kind_of(ir, ir.operands(op)[0]);
                Box::new(move |x| $function(kind.decode(x[0].bits())).into())
            });
    )*};
}

macro_rules! approximate {
    ($shape:ident! { $($(#[$doc:meta])* $op:ident $name:literal $function:expr;)* }) => {
        $shape! { $($(#[$doc])* $op $name $function;)* }
        $(#[interface] impl Approximate for $op {})*
    };
}

unary! {
    /// The magnitude.
    AbsF "math.absf" f64::abs;
    /// Rounds up.
    Ceil "math.ceil" f64::ceil;
    /// Rounds down.
    Floor "math.floor" f64::floor;
    /// Rounds towards zero.
    Trunc "math.trunc" f64::trunc;
    /// Rounds to the nearest integer, ties away from zero.
    Round "math.round" f64::round;
    /// Rounds to the nearest integer, ties to even.
    RoundEven "math.roundeven" f64::round_ties_even;
    /// The square root, correctly rounded.
    Sqrt "math.sqrt" f64::sqrt;
}

binary! {
    /// The magnitude of the first with the sign of the second.
    CopySign "math.copysign" f64::copysign;
}

approximate!(unary! {
    /// One over the square root.
    Rsqrt "math.rsqrt" reciprocal_root;
    /// The cube root.
    Cbrt "math.cbrt" libm::cbrt;
    /// e to this power.
    Exp "math.exp" libm::exp;
    /// 2 to this power.
    Exp2 "math.exp2" libm::exp2;
    /// e to this power, less 1.
    ExpM1 "math.expm1" libm::expm1;
    /// The natural logarithm.
    Log "math.log" libm::log;
    /// The logarithm to base 2.
    Log2 "math.log2" libm::log2;
    /// The logarithm to base 10.
    Log10 "math.log10" libm::log10;
    /// The natural logarithm of 1 more than this.
    Log1p "math.log1p" libm::log1p;
    /// The sine.
    Sin "math.sin" libm::sin;
    /// The cosine.
    Cos "math.cos" libm::cos;
    /// The tangent.
    Tan "math.tan" libm::tan;
    /// The inverse sine.
    Asin "math.asin" libm::asin;
    /// The inverse cosine.
    Acos "math.acos" libm::acos;
    /// The inverse tangent.
    Atan "math.atan" libm::atan;
    /// The hyperbolic sine.
    Sinh "math.sinh" libm::sinh;
    /// The hyperbolic cosine.
    Cosh "math.cosh" libm::cosh;
    /// The hyperbolic tangent.
    Tanh "math.tanh" libm::tanh;
    /// The inverse hyperbolic sine.
    Asinh "math.asinh" libm::asinh;
    /// The inverse hyperbolic cosine.
    Acosh "math.acosh" inverse_cosh;
    /// The inverse hyperbolic tangent.
    Atanh "math.atanh" libm::atanh;
    /// The error function.
    Erf "math.erf" libm::erf;
    /// 1 less the error function.
    Erfc "math.erfc" libm::erfc;
});

approximate!(binary! {
    /// The first to the power of the second.
    PowF "math.powf" libm::pow;
    /// The angle of the point whose y and x these are.
    Atan2 "math.atan2" libm::atan2;
});

tests! {
    /// Whether it is NaN.
    IsNaN "math.isnan" f64::is_nan;
    /// Whether it is an infinity.
    IsInf "math.isinf" f64::is_infinite;
    /// Whether it is neither an infinity nor NaN.
    IsFinite "math.isfinite" f64::is_finite;
}

declare!(
    /// `a * b + c`, rounded once.
    Fma "math.fma" "$a, $b, $c {fastmath<$fastmath>} attr-dict : type($a)" (a, b, c) -> a,
    |ir, op| {
        let kind = kind_of(ir, ir.results(op)[0]);
        Box::new(move |x| Datum::Float(kind.multiply_add(x[0].bits(), x[1].bits(), x[2].bits())))
    }
);

/// The `libm` crate gives a number for some negative arguments.
fn inverse_cosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

fn reciprocal_root(x: f64) -> f64 {
    x.sqrt().recip()
}

macro_rules! integer {
    ($($(#[$doc:meta])* $op:ident $name:literal $function:expr;)*) => {$(
        $(#[$doc])*
        #[op($name, pure, elementwise, format = "$operand attr-dict : type($operand)")]
        pub struct $op {
            #[operand(is = INTEGER)]
            operand: Value,
            #[result(type = operand)]
            result: Value,
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                let (width, function): (_, fn(&Int, u32) -> Int) = (width_of(ir, self.result(ir)), $function);
                Box::new(move |x| function(x[0].int(), width).wrap(width).into())
            }
        }
    )*};
}

integer! {
    /// The magnitude of a signed integer; that of the least is itself.
    AbsI "math.absi" |x, _| if x.is_negative() { -x } else { x.clone() };
    /// The number of zeros above the highest one.
    CountLeadingZeros "math.ctlz" |x, width| (u64::from(width) - x.unsigned(width).to_big().bits()).into();
    /// The number of zeros below the lowest one.
    CountTrailingZeros "math.cttz" |x, width| x.to_big().trailing_zeros().unwrap_or(width.into()).into();
    /// The number of ones.
    CountOnes "math.ctpop" |x, width| x.unsigned(width).to_big().magnitude().count_ones().into();
}

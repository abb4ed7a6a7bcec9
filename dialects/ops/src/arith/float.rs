//! Float arithmetic: IEEE, rounded after each op, ties to even.

use super::{FastMath, is_float, kind_of, through_f64};
use crate::constraints::FLOAT;
use terrace::{Body, Datum, Evaluate, Evaluator, Fold, Folded, Value, interface, op};

macro_rules! float_ops {
    ($($(#[$doc:meta])* $op:ident($($header:tt)*), $identity:expr, $compute:expr;)*) => {$(
        $(#[$doc])*
        #[op($($header)*, pure, elementwise, format = "$lhs, $rhs {fastmath<$fastmath>} attr-dict : type($lhs)")]
        pub struct $op {
            #[operand(is = FLOAT)]
            lhs: Value,
            #[operand(type = lhs)]
            rhs: Value,
            #[attr(default = FastMath::empty())]
            fastmath: FastMath,
            #[result(type = lhs)]
            result: Value,
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                through_f64(ir, self.op(), $compute)
            }
        }

        #[interface]
        impl Fold for $op {
            fn fold(&self, ir: &Body) -> Option<Folded> {
                let identity: Option<f64> = $identity;
                is_float(ir, self.rhs(ir), identity?).then(|| Folded::Value(self.lhs(ir)))
            }
        }
    )*};
}

float_ops! {
    /// Adds.
    AddF("arith.addf", commutative), Some(-0.0), |[a, b]| a + b;
    /// Subtracts.
    SubF("arith.subf"), Some(0.0), |[a, b]| a - b;
    /// Multiplies.
    MulF("arith.mulf", commutative), Some(1.0), |[a, b]| a * b;
    /// Divides.
    DivF("arith.divf"), Some(1.0), |[a, b]| a / b;
    /// The remainder with the sign of the dividend, as C's `fmod`.
    RemF("arith.remf"), None, |[a, b]| a % b;
    /// The greater, with -0 below +0; NaN if either is.
    MaximumF("arith.maximumf", commutative), Some(f64::NEG_INFINITY),
        |[a, b]| if a.is_nan() || b.is_nan() { f64::NAN } else { greater(a, b) };
    /// The lesser, with -0 below +0; NaN if either is.
    MinimumF("arith.minimumf", commutative), Some(f64::INFINITY),
        |[a, b]| if a.is_nan() || b.is_nan() { f64::NAN } else { -greater(-a, -b) };
    /// The greater, with -0 below +0; NaN only if both are.
    MaxNumF("arith.maxnumf", commutative), None, |[a, b]| greater(a, b);
    /// The lesser, with -0 below +0; NaN only if both are.
    MinNumF("arith.minnumf", commutative), None, |[a, b]| -greater(-a, -b);
}

fn greater(a: f64, b: f64) -> f64 {
    if b.is_nan() || a > b || (a == b && a.is_sign_positive()) { a } else { b }
}

/// Flips the sign.
#[op("arith.negf", pure, elementwise, format = "$operand {fastmath<$fastmath>} attr-dict : type($operand)")]
pub struct NegF {
    #[operand(is = FLOAT)]
    operand: Value,
    #[attr(default = FastMath::empty())]
    fastmath: FastMath,
    #[result(type = operand)]
    result: Value,
}

#[interface]
impl Evaluate for NegF {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let sign = kind_of(ir, self.result(ir)).sign_bit();
        Box::new(move |x| Datum::Float(x[0].bits() ^ sign))
    }
}

#[interface]
impl Fold for NegF {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        Some(Folded::Value(ir.defined_by::<NegF>(self.operand(ir))?.operand(ir)))
    }
}

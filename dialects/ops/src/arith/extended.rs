//! Sums and products with the bits that do not fit, as a second result.

use super::width_of;
use crate::constraints::SIZED_INTEGER;
use terrace::{Body, Datum, Evaluate, Evaluator, Int, Type, Value, interface, op};

/// Adds, and says whether the unsigned sum overflowed.
#[op(
    "arith.addui_extended",
    pure,
    elementwise,
    commutative,
    format = "$lhs, $rhs attr-dict : type($lhs), type($overflow)"
)]
pub struct AddUIExtended {
    #[operand(is = SIZED_INTEGER)]
    lhs: Value,
    #[operand(type = lhs)]
    rhs: Value,
    #[result(type = lhs)]
    sum: Value,
    #[result(type = lhs.with_scalar(Type::bool()))]
    overflow: Value,
}

#[interface]
impl Evaluate for AddUIExtended {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let width = width_of(ir, self.lhs(ir));
        Box::new(move |x| split(&(&x[0].int().unsigned(width) + &x[1].int().unsigned(width)), width, 1))
    }
}

fn split(exact: &Int, low: u32, high: u32) -> Datum {
    [exact.wrap(low), (exact >> low).wrap(high)].into_iter().map(Datum::Int).collect()
}

macro_rules! products {
    ($($(#[$doc:meta])* $op:ident $name:literal $read:path;)*) => {$(
        $(#[$doc])*
        #[op($name, pure, elementwise, commutative, format = "$lhs, $rhs attr-dict : type($lhs)")]
        pub struct $op {
            #[operand(is = SIZED_INTEGER)]
            lhs: Value,
            #[operand(type = lhs)]
            rhs: Value,
            #[result(type = lhs)]
            low: Value,
            #[result(type = lhs)]
            high: Value,
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                let width = width_of(ir, self.lhs(ir));
                Box::new(move |x| split(&(&$read(x[0].int(), width) * &$read(x[1].int(), width)), width, width))
            }
        }
    )*};
}

products! {
    /// The low and high halves of a signed product.
    MulSIExtended "arith.mulsi_extended" Int::wrap;
    /// The low and high halves of an unsigned product.
    MulUIExtended "arith.mului_extended" Int::unsigned;
}

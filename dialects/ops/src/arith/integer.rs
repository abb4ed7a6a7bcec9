//! Integer arithmetic. It wraps, and is defined for every operand.

use super::{Overflow, is_int, width_of};
use crate::constraints::INTEGER;
use terrace::{Body, Datum, Evaluate, Evaluator, Fold, Folded, Int, Value, interface, op};

/// A law by which an op folds without knowing both operands.
enum Law {
    /// With this on the right, it gives the left operand.
    Identity(i64),
    /// With the first on the right, it gives the second.
    Gives(i64, i64),
    /// With equal operands, it gives them.
    Idempotent,
    /// With equal operands, it gives 0.
    Cancels,
}

fn fold_by(laws: &[Law], ir: &Body, lhs: Value, rhs: Value) -> Option<Folded> {
    let constant = |int: i64| Folded::Constant(Int::from(int).wrap(width_of(ir, lhs)).into());
    laws.iter().find_map(|law| match *law {
        Law::Identity(identity) => is_int(ir, rhs, identity).then_some(Folded::Value(lhs)),
        Law::Gives(operand, result) => is_int(ir, rhs, operand).then(|| constant(result)),
        Law::Idempotent => (lhs == rhs).then_some(Folded::Value(lhs)),
        Law::Cancels => (lhs == rhs).then(|| constant(0)),
    })
}

macro_rules! integer_ops {
    ($($(#[$doc:meta])* $op:ident($($header:tt)*) $($overflow:ident)?, $laws:expr, $compute:expr;)*) => {$(
        $(#[$doc])*
        #[op($($header)*, pure, elementwise)]
        pub struct $op {
            #[operand(is = INTEGER)]
            lhs: Value,
            #[operand(type = lhs)]
            rhs: Value,
            $(#[attr(name = "overflowFlags", default = Overflow::empty())] $overflow: Overflow,)?
            #[result(type = lhs)]
            result: Value,
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                let width = width_of(ir, self.result(ir));
                let compute: fn(&Int, &Int, u32) -> Int = $compute;
                Box::new(move |x| Datum::Int(compute(x[0].int(), x[1].int(), width).wrap(width)))
            }
        }

        #[interface]
        impl Fold for $op {
            fn fold(&self, ir: &Body) -> Option<Folded> {
                use Law::*;
                fold_by(&$laws, ir, self.lhs(ir), self.rhs(ir))
            }
        }
    )*};
}

macro_rules! wrapping_ops {
    ($($(#[$doc:meta])* $op:ident($($header:tt)*), $laws:expr, $compute:expr;)*) => {
        integer_ops! {$(
            $(#[$doc])*
            $op($($header)*, format = "$lhs, $rhs {overflow<$overflowFlags>} attr-dict : type($lhs)") overflow,
            $laws, $compute;
        )*}
    };
}

macro_rules! plain_ops {
    ($($(#[$doc:meta])* $op:ident($($header:tt)*), $laws:expr, $compute:expr;)*) => {
        integer_ops! {$(
            $(#[$doc])* $op($($header)*, format = "$lhs, $rhs attr-dict : type($lhs)"), $laws, $compute;
        )*}
    };
}

wrapping_ops! {
    /// Adds.
    AddI("arith.addi", commutative), [Identity(0)], |a, b, _| a + b;
    /// Subtracts.
    SubI("arith.subi"), [Identity(0), Cancels], |a, b, _| a - b;
    /// Multiplies.
    MulI("arith.muli", commutative), [Identity(1), Gives(0, 0)], |a, b, _| a * b;
    /// Shifts left. An amount of the width or more gives 0.
    ShLI("arith.shli"), [Identity(0)], |a, b, width| a << shift_amount(b, width);
}

plain_ops! {
    /// Divides signed, towards zero. `x / 0` is 0 and `MIN / -1` is `MIN`.
    DivSI("arith.divsi"), [Identity(1), Gives(0, 0)], |a, b, _| divide(a, b).0;
    /// Divides unsigned. `x / 0` is 0.
    DivUI("arith.divui"), [Identity(1), Gives(0, 0)], |a, b, w| divide(&a.unsigned(w), &b.unsigned(w)).0;
    /// The remainder of `arith.divsi`. `x % 0` is `x`.
    RemSI("arith.remsi"), [Identity(0), Gives(1, 0)], |a, b, _| divide(a, b).1;
    /// The remainder of `arith.divui`. `x % 0` is `x`.
    RemUI("arith.remui"), [Identity(0), Gives(1, 0)], |a, b, w| divide(&a.unsigned(w), &b.unsigned(w)).1;
    /// Divides signed, rounding down. `x / 0` is 0.
    FloorDivSI("arith.floordivsi"), [Identity(1), Gives(0, 0)], |a, b, _| divide_down(a, b);
    /// Divides signed, rounding up. `x / 0` is 0.
    CeilDivSI("arith.ceildivsi"), [Identity(1), Gives(0, 0)], |a, b, _| -&divide_down(&-a, b);
    /// Divides unsigned, rounding up. `x / 0` is 0.
    CeilDivUI("arith.ceildivui"), [Identity(1), Gives(0, 0)],
        |a, b, w| -&divide_down(&-&a.unsigned(w), &b.unsigned(w));
    /// Shifts right, copying the sign. An amount of the width or more leaves only the sign.
    ShRSI("arith.shrsi"), [Identity(0)], |a, b, width| a >> shift_amount(b, width);
    /// Shifts right, bringing in zeros. An amount of the width or more gives 0.
    ShRUI("arith.shrui"), [Identity(0)], |a, b, width| &a.unsigned(width) >> shift_amount(b, width);
    /// Ands the bits.
    AndI("arith.andi", commutative), [Identity(-1), Gives(0, 0), Idempotent], |a, b, _| a & b;
    /// Ors the bits.
    OrI("arith.ori", commutative), [Identity(0), Gives(-1, -1), Idempotent], |a, b, _| a | b;
    /// Xors the bits.
    XOrI("arith.xori", commutative), [Identity(0), Cancels], |a, b, _| a ^ b;
    /// The greater, signed.
    MaxSI("arith.maxsi", commutative), [Idempotent], |a, b, _| a.max(b).clone();
    /// The lesser, signed.
    MinSI("arith.minsi", commutative), [Idempotent], |a, b, _| a.min(b).clone();
    /// The greater, unsigned.
    MaxUI("arith.maxui", commutative), [Identity(0), Gives(-1, -1), Idempotent],
        |a, b, w| a.unsigned(w).max(b.unsigned(w));
    /// The lesser, unsigned.
    MinUI("arith.minui", commutative), [Identity(-1), Gives(0, 0), Idempotent],
        |a, b, w| a.unsigned(w).min(b.unsigned(w));
}

/// The amount, read as unsigned, and no more than the width.
fn shift_amount(amount: &Int, width: u32) -> u32 {
    amount.unsigned(width).to_i64().map_or(width, |amount| amount.min(width.into()) as u32)
}

fn divide(a: &Int, b: &Int) -> (Int, Int) {
    if b.is_zero() { (0i64.into(), a.clone()) } else { (a / b, a % b) }
}

pub(crate) fn divide_down(a: &Int, b: &Int) -> Int {
    let (quotient, remainder) = divide(a, b);
    let went_up = !b.is_zero() && !remainder.is_zero() && remainder.is_negative() != b.is_negative();
    &quotient - &Int::from(i64::from(went_up))
}

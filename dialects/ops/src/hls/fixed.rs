//! Fixed-point arithmetic. An op finds its exact result, which its result type then rounds and
//! overflows: what assigning an expression to an `ap_fixed` does. Operands may differ in type.

use super::format::scale;
use super::{Format, Overflow};
use crate::Combiner;
use crate::arith::{divide_down, is_int, kind_of, width_of};
use std::cmp::Ordering;
use terrace::{
    Body, Constraint, Datum, Evaluate, Evaluator, Fold, Folded, Int, OpName, Result, Type, TypedOp, Value,
    Verify, ensure, interface, keyword_enum, op,
};

const FIXED: Constraint =
    Constraint { description: "a fixed-point number", accepts: |ty| Format::of(ty).is_some() };
const AMOUNT: Constraint =
    Constraint { description: "a signless integer or index", accepts: Type::is_signless };
const CONVERTIBLE: Constraint = Constraint {
    description: "a fixed-point number, a signless integer or a float",
    accepts: |ty| {
        Format::of(ty).is_some() || ty.float_kind().is_some() || (ty.is_signless() && !ty.is_index())
    },
};

fn format_of(ir: &Body, value: Value) -> Format {
    Format::of(ir.ty(value)).expect("verified to be fixed point")
}

/// The op that combines two values of this type in any order. A sum that saturates has an order.
pub(crate) fn combining_op(combiner: Combiner, format: Format) -> Option<OpName> {
    match combiner {
        Combiner::Sum if format.overflow == Overflow::Wrap => Some(Add::op_name()),
        Combiner::Min => Some(Min::op_name()),
        Combiner::Max => Some(Max::op_name()),
        _ => None,
    }
}

/// An integer over 2 to the power of a fraction.
struct Exact(Int, i64);

impl Exact {
    fn read(datum: &Datum, format: Format) -> Exact {
        Exact(format.raw(datum.int()), format.fraction)
    }

    /// Both integers over the finer fraction, and that fraction.
    fn aligned(self, other: Exact) -> (Int, Int, i64) {
        let fraction = self.1.max(other.1);
        (scale(&self.0, fraction - self.1), scale(&other.0, fraction - other.1), fraction)
    }

    fn combine(self, other: Exact, combine: fn(&Int, &Int) -> Int) -> Exact {
        let (x, y, fraction) = self.aligned(other);
        Exact(combine(&x, &y), fraction)
    }

    fn quotient(self, divisor: Exact, result: Format) -> Exact {
        let fraction = result.deciding_fraction();
        let (x, y, _) = Exact(self.0, self.1 - fraction).aligned(divisor);
        Exact(divide_down(&x, &y), fraction)
    }
}

/// Whether the value is the constant with this raw integer, if its type has one.
fn is_raw(ir: &Body, value: Value, raw: Option<Int>) -> bool {
    raw.is_some() && ir.constant(value).map(|bits| format_of(ir, value).raw(bits.int())) == raw
}

fn is_zero(ir: &Body, _: Value, rhs: Value) -> bool {
    is_raw(ir, rhs, Some(0i64.into()))
}

fn is_one(ir: &Body, _: Value, rhs: Value) -> bool {
    is_raw(ir, rhs, u32::try_from(format_of(ir, rhs).fraction).ok().map(Int::power_of_two))
}

macro_rules! binary_ops {
    ($($(#[$doc:meta])* $op:ident($($header:tt)*), $keeps_lhs:expr, $compute:expr;)*) => {$(
        $(#[$doc])*
        #[op($($header)*, pure, format = "$lhs, $rhs attr-dict : type($result)")]
        pub struct $op {
            #[operand(is = FIXED)]
            lhs: Value,
            #[operand(is = FIXED)]
            rhs: Value,
            #[result(is = FIXED)]
            result: Value,
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                let [lhs, rhs, result] = [self.lhs(ir), self.rhs(ir), self.result(ir)].map(|it| format_of(ir, it));
                let compute: fn(Exact, Exact, Format) -> Exact = $compute;
                Box::new(move |x| {
                    let Exact(int, fraction) = compute(Exact::read(&x[0], lhs), Exact::read(&x[1], rhs), result);
                    result.fit(&int, fraction).into()
                })
            }
        }

        #[interface]
        impl Fold for $op {
            fn fold(&self, ir: &Body) -> Option<Folded> {
                let (lhs, keeps_lhs): (_, fn(&Body, Value, Value) -> bool) = (self.lhs(ir), $keeps_lhs);
                (ir.ty(lhs) == ir.ty(self.result(ir)) && keeps_lhs(ir, lhs, self.rhs(ir))).then_some(Folded::Value(lhs))
            }
        }
    )*};
}

binary_ops! {
    /// Adds.
    Add("hls.add", commutative), is_zero, |x, y, _| x.combine(y, |x, y| x + y);
    /// Subtracts.
    Sub("hls.sub"), is_zero, |x, y, _| x.combine(y, |x, y| x - y);
    /// Multiplies.
    Mul("hls.mul", commutative), is_one, |x, y, _| Exact(&x.0 * &y.0, x.1 + y.1);
    /// Divides. The exact quotient is rounded, like any other result. `x / 0` is 0.
    Div("hls.div"), is_one, Exact::quotient;
    /// The lesser.
    Min("hls.min", commutative), |_, x, y| x == y, |x, y, _| x.combine(y, |x, y| x.min(y).clone());
    /// The greater.
    Max("hls.max", commutative), |_, x, y| x == y, |x, y, _| x.combine(y, |x, y| x.max(y).clone());
}

/// Negates.
#[op("hls.neg", pure, format = "$operand attr-dict : type($result)")]
pub struct Neg {
    #[operand(is = FIXED)]
    operand: Value,
    #[result(is = FIXED)]
    result: Value,
}

#[interface]
impl Evaluate for Neg {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let [from, to] = [self.operand(ir), self.result(ir)].map(|value| format_of(ir, value));
        Box::new(move |x| to.fit(&-&from.raw(x[0].int()), from.fraction).into())
    }
}

macro_rules! shifts {
    ($($(#[$doc:meta])* $op:ident $name:literal $shift:tt;)*) => {$(
        $(#[$doc])*
        #[op($name, pure, format = "$operand, $amount attr-dict : type($result)")]
        pub struct $op {
            #[operand(type = result)]
            operand: Value,
            #[operand(is = AMOUNT)]
            amount: Value,
            #[result(is = FIXED)]
            result: Value,
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                let (format, amount_width) = (format_of(ir, self.result(ir)), width_of(ir, self.amount(ir)));
                Box::new(move |x| {
                    let amount = x[1].int().unsigned(amount_width).min(i64::from(format.width).into());
                    (&format.raw(x[0].int()) $shift amount.low_bits() as u32).wrap(format.width).into()
                })
            }
        }

        #[interface]
        impl Fold for $op {
            fn fold(&self, ir: &Body) -> Option<Folded> {
                is_int(ir, self.amount(ir), 0).then(|| Folded::Value(self.operand(ir)))
            }
        }
    )*};
}

shifts! {
    /// Shifts the raw integer left by an unsigned amount. Like `<<` on an `ap_fixed`, it always wraps.
    Shl "hls.shl" <<;
    /// Shifts the raw integer right by an unsigned amount. Like `>>` on an `ap_fixed`, it always floors.
    Shr "hls.shr" >>;
}

keyword_enum! {
    /// How `hls.cmp` compares.
    pub enum Predicate {
        Eq = "eq", Ne = "ne", Lt = "lt", Le = "le", Gt = "gt", Ge = "ge",
    }
}

impl Predicate {
    /// The same comparison of integers.
    pub fn of_integers(self, is_signed: bool) -> crate::arith::IntPredicate {
        use crate::arith::IntPredicate::*;
        (if is_signed { [Eq, Ne, Slt, Sle, Sgt, Sge] } else { [Eq, Ne, Ult, Ule, Ugt, Uge] })[self as usize]
    }
}

/// Compares exact values: `hls.cmp lt, %x, %y`.
#[op("hls.cmp", pure, format = "$predicate, $lhs, $rhs")]
pub struct Cmp {
    #[attr]
    predicate: Predicate,
    #[operand(is = FIXED)]
    lhs: Value,
    #[operand(is = FIXED)]
    rhs: Value,
    #[result(type = Type::bool())]
    result: Value,
}

#[interface]
impl Evaluate for Cmp {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let [lhs, rhs] = [self.lhs(ir), self.rhs(ir)].map(|value| format_of(ir, value));
        let predicate = self.predicate(ir).of_integers(true);
        Box::new(move |x| {
            let (x, y, _) = Exact::read(&x[0], lhs).aligned(Exact::read(&x[1], rhs));
            predicate.accepts(x.cmp(&y)).into()
        })
    }
}

#[interface]
impl Fold for Cmp {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        let if_equal = self.predicate(ir).of_integers(true).accepts(Ordering::Equal);
        (self.lhs(ir) == self.rhs(ir)).then(|| Folded::Constant(if_equal.into()))
    }
}

/// Converts a value to or from fixed point: `hls.cast %x : f32 to !hls.fixed<8, 4>`.
///
/// An integer counts as fixed point with no fraction that floors and wraps, and is signed unless the
/// cast says `unsigned`. A float result is the nearest, ties to even. NaN gives 0, and an infinity
/// saturates, or wraps to 0.
#[op("hls.cast", pure, format = "{$unsigned} $input attr-dict : type($input) to type($result)")]
pub struct Cast {
    #[attr(flag)]
    unsigned: bool,
    #[operand(is = CONVERTIBLE)]
    input: Value,
    #[result(is = CONVERTIBLE)]
    result: Value,
}

impl Cast {
    /// The formats of its input and its result. A float has none.
    pub fn formats(self, ir: &Body) -> [Option<Format>; 2] {
        [self.input(ir), self.result(ir)]
            .map(|value| ir.ty(value))
            .map(|ty| Format::of(ty).or_else(|| Some(Format::integer(ty.int_width()?, !self.unsigned(ir)))))
    }
}

#[interface]
impl Verify for Cast {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, sides @ [from, to]) =
            (ir.loc(*self), [self.input(ir), self.result(ir)].map(|value| ir.ty(value)));
        ensure!(
            sides.into_iter().any(FIXED.accepts),
            loc,
            "expected fixed point on one side, found {from} to {to}"
        );
        let has_integer = sides.into_iter().any(Type::is_signless);
        ensure!(
            has_integer || !self.unsigned(ir),
            loc,
            "expected an integer to go with `unsigned`, found {from} to {to}"
        );
        Ok(())
    }
}

#[interface]
impl Evaluate for Cast {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        match self.formats(ir) {
            [Some(from), Some(to)] => Box::new(move |x| to.fit(&from.raw(x[0].int()), from.fraction).into()),
            [Some(from), None] => {
                let kind = kind_of(ir, self.result(ir));
                Box::new(move |x| Datum::Float(from.nearest_float(x[0].int(), kind)))
            }
            [None, _] => {
                let (kind, to) = (kind_of(ir, self.input(ir)), format_of(ir, self.result(ir)));
                Box::new(move |x| to.fit_float(kind.decode(x[0].bits())).into())
            }
        }
    }
}

#[interface]
impl Fold for Cast {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        (ir.ty(self.input(ir)) == ir.ty(self.result(ir))).then(|| Folded::Value(self.input(ir)))
    }
}

//! Comparisons.

use super::{FastMath, kind_of, width_of};
use crate::constraints::{FLOAT, INTEGER};
use std::cmp::Ordering;
use terrace::{
    Body, Cond, Evaluate, Evaluator, Expr, Fold, Folded, Type, Value, interface, keyword_enum, op,
};

keyword_enum! {
    /// How `arith.cmpi` compares: `s` is signed and `u` unsigned.
    pub enum IntPredicate as integer {
        Eq = "eq", Ne = "ne",
        Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge",
        Ult = "ult", Ule = "ule", Ugt = "ugt", Uge = "uge",
    }
}

keyword_enum! {
    /// How `arith.cmpf` compares: with a NaN, `o` is false and `u` is true.
    pub enum FloatPredicate as integer {
        False = "false",
        Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", Uno = "uno",
        True = "true",
    }
}

impl IntPredicate {
    /// The same comparison of two indices. For an unsigned one, that takes it that neither is negative.
    pub fn on_indices(self, a: Expr, b: Expr) -> Cond {
        use IntPredicate::*;
        match self {
            Eq => Cond::equal(a, b),
            Ne => Cond::unequal(a, b),
            Slt | Ult => Cond::lt(a, b),
            Sle | Ule => Cond::le(a, b),
            Sgt | Ugt => Cond::gt(a, b),
            Sge | Uge => Cond::ge(a, b),
        }
    }

    /// Whether it reads its operands as unsigned.
    pub fn is_unsigned(self) -> bool {
        self >= IntPredicate::Ult
    }

    /// Whether it holds of operands in this order.
    pub fn accepts(self, order: Ordering) -> bool {
        use IntPredicate::*;
        match self {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Slt | Ult => order.is_lt(),
            Sle | Ule => order.is_le(),
            Sgt | Ugt => order.is_gt(),
            Sge | Uge => order.is_ge(),
        }
    }
}

impl FloatPredicate {
    /// Whether it holds of operands in this order, or in none because one is NaN.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        use FloatPredicate::*;
        let Some(order) = order else { return self >= Ueq };
        match self {
            False | Uno => false,
            True | Ord => true,
            Oeq | Ueq => order.is_eq(),
            One | Une => order.is_ne(),
            Olt | Ult => order.is_lt(),
            Ole | Ule => order.is_le(),
            Ogt | Ugt => order.is_gt(),
            Oge | Uge => order.is_ge(),
        }
    }
}

/// Compares integers.
#[op("arith.cmpi", pure, elementwise, format = "$predicate, $lhs, $rhs attr-dict : type($lhs)")]
pub struct CmpI {
    #[attr]
    predicate: IntPredicate,
    #[operand(is = INTEGER)]
    lhs: Value,
    #[operand(type = lhs)]
    rhs: Value,
    #[result(type = lhs.with_scalar(Type::bool()))]
    result: Value,
}

#[interface]
impl Evaluate for CmpI {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let (predicate, width) = (self.predicate(ir), width_of(ir, self.lhs(ir)));
        Box::new(move |x| {
            let (a, b) = (x[0].int(), x[1].int());
            let order =
                if predicate.is_unsigned() { a.unsigned(width).cmp(&b.unsigned(width)) } else { a.cmp(b) };
            predicate.accepts(order).into()
        })
    }
}

#[interface]
impl Fold for CmpI {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        (self.lhs(ir) == self.rhs(ir))
            .then(|| Folded::Constant(self.predicate(ir).accepts(Ordering::Equal).into()))
    }
}

/// Compares floats.
#[op(
    "arith.cmpf",
    pure,
    elementwise,
    format = "$predicate, $lhs, $rhs {fastmath<$fastmath>} attr-dict : type($lhs)"
)]
pub struct CmpF {
    #[attr]
    predicate: FloatPredicate,
    #[operand(is = FLOAT)]
    lhs: Value,
    #[operand(type = lhs)]
    rhs: Value,
    #[attr(default = FastMath::empty())]
    fastmath: FastMath,
    #[result(type = lhs.with_scalar(Type::bool()))]
    result: Value,
}

#[interface]
impl Evaluate for CmpF {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let (predicate, kind) = (self.predicate(ir), kind_of(ir, self.lhs(ir)));
        Box::new(move |x| {
            predicate.accepts(kind.decode(x[0].bits()).partial_cmp(&kind.decode(x[1].bits()))).into()
        })
    }
}

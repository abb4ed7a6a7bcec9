//! Conditions on indices.

use super::{Atom, Expr};

/// How a [`Cond`] compares its expression with zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum Relation {
    /// `>= 0`
    NonNegative,
    /// `== 0`
    Zero,
    /// `!= 0`
    NonZero,
}

/// A comparison of an index expression with zero. A list of them means that all hold.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cond {
    /// What is compared.
    pub expr: Expr,
    /// How it is compared.
    pub relation: Relation,
}

impl Cond {
    /// `expr` in that relation to zero.
    pub fn new(expr: Expr, relation: Relation) -> Cond {
        Cond { expr, relation }
    }

    /// `a >= b`
    pub fn ge(a: impl Into<Expr>, b: impl Into<Expr>) -> Cond {
        Cond::new(a.into() - b, Relation::NonNegative)
    }

    /// `a > b`
    pub fn gt(a: impl Into<Expr>, b: impl Into<Expr>) -> Cond {
        Cond::ge(a.into() - 1, b)
    }

    /// `a <= b`
    pub fn le(a: impl Into<Expr>, b: impl Into<Expr>) -> Cond {
        Cond::ge(b, a)
    }

    /// `a < b`
    pub fn lt(a: impl Into<Expr>, b: impl Into<Expr>) -> Cond {
        Cond::gt(b, a)
    }

    /// `a == b`
    pub fn equal(a: impl Into<Expr>, b: impl Into<Expr>) -> Cond {
        Cond::new(a.into() - b, Relation::Zero)
    }

    /// `a != b`
    pub fn unequal(a: impl Into<Expr>, b: impl Into<Expr>) -> Cond {
        Cond::new(a.into() - b, Relation::NonZero)
    }

    /// The condition that holds exactly when this one does not.
    pub fn negated(&self) -> Cond {
        match self.relation {
            Relation::NonNegative => Cond::lt(&self.expr, 0),
            Relation::Zero => Cond::unequal(&self.expr, 0),
            Relation::NonZero => Cond::equal(&self.expr, 0),
        }
    }

    /// The same comparison of a rewritten expression.
    pub fn map(&self, rewrite: impl FnOnce(&Expr) -> Expr) -> Cond {
        Cond::new(rewrite(&self.expr), self.relation)
    }

    /// Whether it holds, if its expression is constant.
    pub fn as_constant(&self) -> Option<bool> {
        Some(self.relation.holds(self.expr.as_constant()?))
    }

    /// Whether it holds, as for [`Expr::evaluate`].
    pub fn evaluate(&self, leaf: &mut dyn FnMut(&Atom) -> Option<i64>) -> Option<bool> {
        Some(self.relation.holds(self.expr.evaluate(leaf)?))
    }
}

impl Relation {
    /// Whether `value` stands in this relation to zero.
    pub fn holds(self, value: i64) -> bool {
        match self {
            Relation::NonNegative => value >= 0,
            Relation::Zero => value == 0,
            Relation::NonZero => value != 0,
        }
    }
}

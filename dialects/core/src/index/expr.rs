//! Polynomials over values, extents, and the operations that are not polynomial.

use crate::{Name, Value};
use num_integer::Integer;
use smallvec::SmallVec;
use std::ops;
use std::sync::Arc;

/// A factor that polynomial arithmetic does not look into.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    /// A value of type `index`.
    Var(Value),
    /// A named extent, which a function's parameters bind.
    Extent(Name),
    /// The floored quotient; `x floordiv 0` is 0.
    FloorDiv(Expr, Expr),
    /// The remainder of the floored quotient; `x mod 0` is `x`.
    Mod(Expr, Expr),
    /// The lesser.
    Min(Expr, Expr),
    /// The greater.
    Max(Expr, Expr),
}

/// A sorted product of at least one atom.
pub type Monomial = SmallVec<[Atom; 1]>;

/// An index expression, held as a sum of products with like terms merged, so that expressions
/// which are equal as polynomials compare equal. Arithmetic wraps at 64 bits; simplification
/// assumes that it never has to.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Expr {
    /// Sorted by monomial, with no zero coefficient. `None` if there is no term.
    terms: Option<Arc<Vec<(Monomial, i64)>>>,
    constant: i64,
}

impl Expr {
    /// The extent of this name.
    pub fn extent(name: impl Into<Name>) -> Expr {
        Atom::Extent(name.into()).into()
    }

    /// The sum of `terms` and `constant`. Each monomial must be sorted.
    pub fn from_terms(terms: impl IntoIterator<Item = (Monomial, i64)>, mut constant: i64) -> Expr {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|later, kept| {
            let alike = later.0 == kept.0;
            if alike {
                kept.1 = kept.1.wrapping_add(later.1);
            }
            alike
        });
        if terms.first().is_some_and(|(monomial, _)| monomial.is_empty()) {
            constant = constant.wrapping_add(terms.remove(0).1);
        }
        terms.retain(|&(_, coefficient)| coefficient != 0);
        Expr { terms: (!terms.is_empty()).then(|| Arc::new(terms)), constant }
    }

    /// The terms other than the constant, each with its coefficient.
    pub fn terms(&self) -> &[(Monomial, i64)] {
        self.terms.as_ref().map_or(&[], |terms| terms)
    }

    /// The constant term.
    pub fn constant_term(&self) -> i64 {
        self.constant
    }

    /// The value, if it is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_none().then_some(self.constant)
    }

    /// Whether it is this constant.
    pub fn is(&self, constant: i64) -> bool {
        self.as_constant() == Some(constant)
    }

    /// The atom, if that is all there is.
    pub fn as_atom(&self) -> Option<&Atom> {
        match (self.terms(), self.constant) {
            ([(monomial, 1)], 0) if monomial.len() == 1 => Some(&monomial[0]),
            _ => None,
        }
    }

    /// The value, if that is all there is.
    pub fn as_var(&self) -> Option<Value> {
        match self.as_atom()? {
            Atom::Var(value) => Some(*value),
            _ => None,
        }
    }

    /// The greatest common divisor of the coefficients, without the constant; 0 if there is none.
    pub fn content(&self) -> i64 {
        let divisor = self.terms().iter().fold(0u64, |divisor, (_, c)| divisor.gcd(&c.unsigned_abs()));
        i64::try_from(divisor).unwrap_or(1 << 62)
    }

    /// Splits into the terms that `select` accepts, and the rest with the constant.
    pub fn partition(&self, mut select: impl FnMut(&Monomial, i64) -> bool) -> (Expr, Expr) {
        let (selected, rest): (Vec<_>, Vec<_>) =
            self.terms().iter().cloned().partition(|(monomial, coefficient)| select(monomial, *coefficient));
        (Expr::from_terms(selected, 0), Expr::from_terms(rest, self.constant))
    }

    /// `(slope, rest)` such that `self = slope * value + rest` and neither uses `value`.
    pub fn linear_in(&self, value: Value) -> Option<(Expr, Expr)> {
        let (mut slope, mut rest) = (Vec::new(), Vec::new());
        for (monomial, coefficient) in self.terms() {
            let mut others = monomial.clone();
            let position = others.iter().position(|atom| *atom == Atom::Var(value));
            position.map(|position| others.remove(position));
            if others.iter().any(|atom| atom.uses(value)) {
                return None;
            }
            if position.is_some() { &mut slope } else { &mut rest }.push((others, *coefficient));
        }
        Some((Expr::from_terms(slope, 0), Expr::from_terms(rest, self.constant)))
    }

    /// Whether any atom, at any depth, satisfies `test`.
    pub fn any_atom(&self, test: &mut dyn FnMut(&Atom) -> bool) -> bool {
        self.terms().iter().flat_map(|(monomial, _)| monomial).any(|atom| atom.any(test))
    }

    /// Calls `visit` on every atom, outer ones first.
    pub fn for_each_atom(&self, mut visit: impl FnMut(&Atom)) {
        self.any_atom(&mut |atom| {
            visit(atom);
            false
        });
    }

    /// Whether it depends on `value`.
    pub fn uses(&self, value: Value) -> bool {
        self.any_atom(&mut |atom| *atom == Atom::Var(value))
    }

    /// The values that it depends on, sorted.
    pub fn vars(&self) -> Vec<Value> {
        let mut vars = Vec::new();
        self.for_each_atom(|atom| vars.extend(if let Atom::Var(value) = atom { Some(*value) } else { None }));
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    /// The extents that it depends on, sorted.
    pub fn extents(&self) -> Vec<Name> {
        let mut names = Vec::new();
        self.for_each_atom(|atom| {
            names.extend(if let Atom::Extent(name) = atom { Some(*name) } else { None })
        });
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Replaces each outermost atom by what `replace` makes of it.
    pub fn map_atoms(&self, mut replace: impl FnMut(&Atom) -> Expr) -> Expr {
        if self.terms.is_none() {
            return self.clone();
        }
        let mut terms = Vec::with_capacity(self.terms().len());
        let mut constant = self.constant;
        for (monomial, coefficient) in self.terms() {
            let product = monomial.iter().map(&mut replace).reduce(|a, b| a * b).expect("never empty");
            terms.extend(product.scaled_terms(*coefficient));
            constant = constant.wrapping_add(product.constant.wrapping_mul(*coefficient));
        }
        Expr::from_terms(terms, constant)
    }

    /// Replaces, at any depth, the atoms for which `replacement` has an answer.
    pub fn replace_atoms(&self, replacement: &mut dyn FnMut(&Atom) -> Option<Expr>) -> Expr {
        self.map_atoms(|atom| {
            replacement(atom).unwrap_or_else(|| atom.map_operands(|inner| inner.replace_atoms(replacement)))
        })
    }

    /// Replaces the values for which `replacement` has an answer.
    pub fn substitute(&self, mut replacement: impl FnMut(Value) -> Option<Expr>) -> Expr {
        self.replace_atoms(&mut |atom| if let Atom::Var(value) = atom { replacement(*value) } else { None })
    }

    /// Replaces one value.
    pub fn with(&self, value: Value, replacement: &Expr) -> Expr {
        self.substitute(|found| (found == value).then(|| replacement.clone()))
    }

    /// Replaces the extents for which `replacement` has an answer.
    pub fn substitute_extents(&self, mut replacement: impl FnMut(Name) -> Option<Expr>) -> Expr {
        self.replace_atoms(&mut |atom| if let Atom::Extent(name) = atom { replacement(*name) } else { None })
    }

    /// The value, given those of its variables and extents. `None` if one is missing or the
    /// arithmetic overflows.
    pub fn evaluate(&self, leaf: &mut dyn FnMut(&Atom) -> Option<i64>) -> Option<i64> {
        self.terms().iter().try_fold(self.constant, |sum, (monomial, coefficient)| {
            let product = monomial.iter().try_fold(*coefficient, |product, atom| {
                product.checked_mul(match atom.operands() {
                    Some((a, b)) => atom.apply(a.evaluate(leaf)?, b.evaluate(leaf)?),
                    None => leaf(atom)?,
                })
            })?;
            sum.checked_add(product)
        })
    }

    /// The number of atoms at any depth, counting no further than `limit`.
    pub fn size(&self, limit: usize) -> usize {
        let mut size = 0;
        self.any_atom(&mut |_| {
            size += 1;
            size >= limit
        });
        size
    }

    fn magnitude(&self) -> u128 {
        let coefficients = self.terms().iter().map(|(_, coefficient)| *coefficient);
        coefficients.chain([self.constant]).map(|c| u128::from(c.unsigned_abs())).sum()
    }

    /// The sum, unless a coefficient could overflow.
    pub fn checked_add(&self, other: &Expr) -> Option<Expr> {
        (self.magnitude() + other.magnitude() <= i64::MAX as u128).then(|| self + other)
    }

    /// The product, unless a coefficient could overflow.
    pub fn checked_mul(&self, other: &Expr) -> Option<Expr> {
        (self.magnitude().checked_mul(other.magnitude())? <= i64::MAX as u128).then(|| self * other)
    }

    fn scaled_terms(&self, factor: i64) -> impl Iterator<Item = (Monomial, i64)> {
        self.terms().iter().map(move |(monomial, c)| (monomial.clone(), c.wrapping_mul(factor)))
    }

    fn plus_multiple(&self, other: &Expr, factor: i64) -> Expr {
        let constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        if other.terms.is_none() {
            return Expr { terms: self.terms.clone(), constant };
        }
        Expr::from_terms(self.scaled_terms(1).chain(other.scaled_terms(factor)), constant)
    }

    fn times(&self, other: &Expr) -> Expr {
        let mut terms: Vec<_> =
            self.scaled_terms(other.constant).chain(other.scaled_terms(self.constant)).collect();
        for (left, a) in self.terms() {
            for (right, b) in other.terms() {
                let mut monomial: Monomial = left.iter().chain(right).cloned().collect();
                monomial.sort();
                terms.push((monomial, a.wrapping_mul(*b)));
            }
        }
        Expr::from_terms(terms, self.constant.wrapping_mul(other.constant))
    }
}

impl Atom {
    /// The two operands of a quotient, remainder, minimum or maximum.
    pub fn operands(&self) -> Option<(&Expr, &Expr)> {
        match self {
            Atom::Var(_) | Atom::Extent(_) => None,
            Atom::FloorDiv(a, b) | Atom::Mod(a, b) | Atom::Min(a, b) | Atom::Max(a, b) => Some((a, b)),
        }
    }

    /// The same operation on rewritten operands, simplified.
    pub fn map_operands(&self, mut rewrite: impl FnMut(&Expr) -> Expr) -> Expr {
        match self {
            Atom::Var(_) | Atom::Extent(_) => self.clone().into(),
            Atom::FloorDiv(a, b) => rewrite(a).floor_div(rewrite(b)),
            Atom::Mod(a, b) => rewrite(a).modulo(rewrite(b)),
            Atom::Min(a, b) => rewrite(a).minimum(rewrite(b)),
            Atom::Max(a, b) => rewrite(a).maximum(rewrite(b)),
        }
    }

    /// The result of this atom's operation on two numbers. Panics on a variable or extent.
    pub fn apply(&self, a: i64, b: i64) -> i64 {
        match self {
            Atom::FloorDiv(..) => super::divide::floor_div_mod(a, b).0,
            Atom::Mod(..) => super::divide::floor_div_mod(a, b).1,
            Atom::Min(..) => a.min(b),
            Atom::Max(..) => a.max(b),
            Atom::Var(_) | Atom::Extent(_) => panic!("a leaf has no operation"),
        }
    }

    /// Whether it, or an atom inside it, satisfies `test`.
    pub fn any(&self, test: &mut dyn FnMut(&Atom) -> bool) -> bool {
        test(self) || self.operands().is_some_and(|(a, b)| a.any_atom(test) || b.any_atom(test))
    }

    /// Whether it depends on `value`.
    pub fn uses(&self, value: Value) -> bool {
        self.any(&mut |atom| *atom == Atom::Var(value))
    }
}

impl From<i64> for Expr {
    fn from(constant: i64) -> Expr {
        Expr { terms: None, constant }
    }
}

impl From<Atom> for Expr {
    fn from(atom: Atom) -> Expr {
        Expr { terms: Some(Arc::new(vec![(smallvec::smallvec![atom], 1)])), constant: 0 }
    }
}

impl From<Value> for Expr {
    fn from(value: Value) -> Expr {
        Atom::Var(value).into()
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Expr {
        expr.clone()
    }
}

macro_rules! operators {
    ($($left:ty),*) => {$(
        impl<T: Into<Expr>> ops::Add<T> for $left {
            type Output = Expr;
            fn add(self, other: T) -> Expr {
                self.plus_multiple(&other.into(), 1)
            }
        }
        impl<T: Into<Expr>> ops::Sub<T> for $left {
            type Output = Expr;
            fn sub(self, other: T) -> Expr {
                self.plus_multiple(&other.into(), -1)
            }
        }
        impl<T: Into<Expr>> ops::Mul<T> for $left {
            type Output = Expr;
            fn mul(self, other: T) -> Expr {
                self.times(&other.into())
            }
        }
        impl ops::Neg for $left {
            type Output = Expr;
            fn neg(self) -> Expr {
                self * -1
            }
        }
    )*};
}

operators!(Expr, &Expr);

impl<T: Into<Expr>> std::iter::Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Expr {
        terms.fold(Expr::from(0), |sum, term| sum + term)
    }
}

impl<T: Into<Expr>> std::iter::Product<T> for Expr {
    fn product<I: Iterator<Item = T>>(factors: I) -> Expr {
        factors.fold(Expr::from(1), |product, factor| product * factor)
    }
}

//! The simplifications of index expressions that need ranges.

use crate::Facts;
use crate::coverage::exact_quotient;
use itertools::Itertools;
use num_integer::Integer;
use terrace_ir::{Atom, Cond, Expr};

impl Facts {
    /// An expression that equals `expr` wherever the facts hold, with fewer quotients, remainders,
    /// minima and maxima where that can be proved.
    pub fn simplify(&self, expr: &Expr) -> Expr {
        if !expr.any_atom(&mut |atom| atom.operands().is_some()) {
            return expr.clone();
        }
        let inner_first = |atom: &Atom| {
            atom.map_operands(|inner| self.simplify(inner)).map_atoms(|a| self.simplify_atom(a))
        };
        expr.recombine().map_atoms(inner_first).recombine()
    }

    fn simplify_atom(&self, atom: &Atom) -> Expr {
        let simpler = match atom {
            Atom::Var(_) | Atom::Extent(_) => None,
            Atom::FloorDiv(a, b) => self.divide(a, b).map(|(quotient, _)| quotient),
            Atom::Mod(a, b) => self.divide(a, b).map(|(_, remainder)| remainder),
            Atom::Min(a, b) => self.order(a, b).map(|(lesser, _)| lesser.clone()),
            Atom::Max(a, b) => self.order(a, b).map(|(_, greater)| greater.clone()),
        };
        simpler.unwrap_or_else(|| atom.clone().into())
    }

    fn order<'a>(&self, a: &'a Expr, b: &'a Expr) -> Option<(&'a Expr, &'a Expr)> {
        [(a, b), (b, a)].into_iter().find(|&(lesser, greater)| self.proves(&Cond::le(lesser, greater)))
    }

    fn is_digit(&self, expr: &Expr, base: &Expr) -> bool {
        self.proves(&Cond::lt(expr, base)) && self.proves(&Cond::ge(expr, 0))
    }

    /// A simpler quotient and remainder, if there are any.
    fn divide(&self, dividend: &Expr, divisor: &Expr) -> Option<(Expr, Expr)> {
        let Some(constant) = divisor.as_constant().filter(|&constant| constant > 0) else {
            let (whole, rest) = exact_quotient(dividend, divisor);
            return self.is_digit(&rest, divisor).then_some((whole, rest));
        };
        let bounds = self.range(dividend);
        if let Some((min, max)) = bounds.min.zip(bounds.max)
            && min.div_euclid(constant) == max.div_euclid(constant)
        {
            let quotient = Expr::from(min.div_euclid(constant));
            return Some((quotient.clone(), dividend - quotient * constant));
        }
        // With 0 <= low < base, `high * base + low` divides by a multiple of base digit by digit.
        let bases = dividend.terms().iter().map(|(_, coefficient)| coefficient.gcd(&constant));
        bases.filter(|&base| base > 1).sorted().rev().dedup().find_map(|base| {
            let (high, low) = dividend.split_multiples(base);
            self.is_digit(&low, &base.into()).then(|| {
                let rest = Expr::from(constant / base);
                let (quotient, digit) =
                    self.divide(&high, &rest).unwrap_or((high.floor_div(&rest), high.modulo(&rest)));
                (quotient, digit * base + &low)
            })
        })
    }
}

//! Quotients, remainders, minima and maxima, with the simplifications that hold for every value.
//! Those that need ranges belong to the analyses.

use super::{Atom, Expr};
use num_integer::Integer;

/// The floored quotient and its remainder, defined for every pair.
pub(super) fn floor_div_mod(a: i64, b: i64) -> (i64, i64) {
    match b {
        0 => (0, a),
        -1 => (a.wrapping_neg(), 0),
        _ => a.div_mod_floor(&b),
    }
}

impl Expr {
    /// `(whole, rest)` with `self = whole * divisor + rest`, where `rest` keeps the terms that
    /// the positive `divisor` does not divide.
    pub fn split_multiples(&self, divisor: i64) -> (Expr, Expr) {
        let (multiples, rest) = self.partition(|_, coefficient| coefficient % divisor == 0);
        // Truncation keeps `x - 1` as it was written, where flooring would give `x + 3 - 4`.
        let carried = self.constant_term() / divisor;
        let whole = multiples.terms().iter().map(|(monomial, c)| (monomial.clone(), c / divisor));
        (Expr::from_terms(whole, carried), rest - carried * divisor)
    }

    /// The floored quotient.
    pub fn floor_div(&self, divisor: impl Into<Expr>) -> Expr {
        let divisor = divisor.into();
        match (self.as_constant(), divisor.as_constant()) {
            (Some(a), Some(b)) => floor_div_mod(a, b).0.into(),
            (Some(0), _) | (_, Some(0)) => 0.into(),
            (_, Some(positive @ 1..)) => self.floor_div_by_constant(positive),
            _ => Atom::FloorDiv(self.clone(), divisor).into(),
        }
    }

    fn floor_div_by_constant(&self, divisor: i64) -> Expr {
        let (whole, rest) = self.split_multiples(divisor);
        if let Some(constant) = rest.as_constant() {
            return whole + floor_div_mod(constant, divisor).0;
        }
        let common = rest.content().gcd(&divisor);
        if common > 1 {
            return whole + rest.floor_div(common).floor_div(divisor / common);
        }
        if let Some(Atom::FloorDiv(inner, first)) = (&rest - rest.constant_term()).as_atom()
            && let Some(first @ 1..) = first.as_constant()
            && let Some(both) = first.checked_mul(divisor)
        {
            return whole + (inner + rest.constant_term() * first).floor_div(both);
        }
        whole + Atom::FloorDiv(rest, divisor.into())
    }

    /// The quotient rounded up, for a positive divisor.
    pub fn ceil_div(&self, divisor: impl Into<Expr>) -> Expr {
        let divisor = divisor.into();
        (self + &divisor - 1).floor_div(divisor)
    }

    /// The remainder of the floored quotient.
    pub fn modulo(&self, divisor: impl Into<Expr>) -> Expr {
        let divisor = divisor.into();
        match (self.as_constant(), divisor.as_constant()) {
            (Some(a), Some(b)) => floor_div_mod(a, b).1.into(),
            (Some(0), _) | (_, Some(0)) => self.clone(),
            (_, Some(positive @ 1..)) => self.modulo_constant(positive),
            _ => Atom::Mod(self.clone(), divisor).into(),
        }
    }

    fn modulo_constant(&self, divisor: i64) -> Expr {
        let rest = self.split_multiples(divisor).1;
        if let Some(constant) = rest.as_constant() {
            return floor_div_mod(constant, divisor).1.into();
        }
        if let Some(Atom::Mod(inner, first)) = rest.as_atom()
            && first.as_constant().is_some_and(|first| first > 0 && first % divisor == 0)
        {
            return inner.modulo(divisor);
        }
        Atom::Mod(rest, divisor.into()).into()
    }

    /// The lesser of two.
    pub fn minimum(&self, other: impl Into<Expr>) -> Expr {
        self.extremum(other.into(), |difference| difference <= 0, Atom::Min)
    }

    /// The greater of two.
    pub fn maximum(&self, other: impl Into<Expr>) -> Expr {
        self.extremum(other.into(), |difference| difference >= 0, Atom::Max)
    }

    fn extremum(&self, other: Expr, keeps_self: fn(i128) -> bool, atom: fn(Expr, Expr) -> Atom) -> Expr {
        if self.terms() == other.terms() {
            let difference = i128::from(self.constant_term()) - i128::from(other.constant_term());
            return if keeps_self(difference) { self.clone() } else { other };
        }
        if *self > other { atom(self.clone(), other) } else { atom(other, self.clone()) }.into()
    }

    /// Rewrites `(x floordiv d) * d + x mod d` as `x`, wherever both halves occur with a common
    /// factor. This undoes fusing two loops.
    pub fn recombine(&self) -> Expr {
        for (monomial, coefficient) in self.terms() {
            for (position, atom) in monomial.iter().enumerate() {
                let Atom::Mod(dividend, divisor) = atom else { continue };
                let mut others = monomial.clone();
                others.remove(position);
                let factor = Expr::from_terms([(others, *coefficient)], 0);
                let quotient = dividend.floor_div(divisor) * divisor * &factor;
                if !quotient.terms().is_empty() && quotient.terms().iter().all(|t| self.terms().contains(t)) {
                    return (self - quotient + (dividend - atom.clone()) * factor).recombine();
                }
            }
        }
        self.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// An expression beside its value at x and y, computed without simplification.
    fn expression(x: i64, y: i64) -> impl Strategy<Value = (Expr, i64)> {
        let leaf = prop_oneof![
            Just((Expr::extent("x"), x)),
            Just((Expr::extent("y"), y)),
            (-9i64..17).prop_map(|c| (Expr::from(c), c)),
        ];
        leaf.prop_recursive(4, 16, 2, |inner| {
            (inner.clone(), inner, 0..7).prop_map(|((a, p), (b, q), operation)| match operation {
                0 => (a + b, p + q),
                1 => (a - b, p - q),
                2 => (a * b, p * q),
                3 => (a.floor_div(b), floor_div_mod(p, q).0),
                4 => (a.modulo(b), floor_div_mod(p, q).1),
                5 => (a.minimum(b), p.min(q)),
                _ => (a.maximum(b), p.max(q)),
            })
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]
        #[test]
        fn simplifying_keeps_the_value(
            (x, y, (expr, value)) in (-9i64..9, -9i64..9).prop_flat_map(|(x, y)| (Just(x), Just(y), expression(x, y)))
        ) {
            let mut leaf = |atom: &Atom| Some(if *atom == Atom::Extent("x".into()) { x } else { y });
            prop_assert_eq!(expr.evaluate(&mut leaf), Some(value));
            prop_assert_eq!(expr.recombine().evaluate(&mut leaf), Some(value));
            prop_assert_eq!(expr.substitute(|_| None), expr);
        }
    }

    #[test]
    fn division_floors() {
        assert_eq!(floor_div_mod(-7, 2), (-4, 1));
        assert_eq!(floor_div_mod(7, -2), (-4, -1));
        assert_eq!(floor_div_mod(-(1 << 31), 3), (-715827883, 1));
    }

    #[test]
    fn fused_halves_recombine() {
        let (x, n) = (Expr::extent("x"), Expr::extent("n"));
        assert_eq!((x.floor_div(&n) * &n * 3 + x.modulo(&n) * 3 + 1).recombine(), x * 3 + 1);
    }
}

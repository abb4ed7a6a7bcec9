//! Turns conditions on index expressions into conditions on polynomials, and case splits.

use super::polynomial::{Polynomial, Unknown};
use super::{Cases, System};
use terrace_ir::{Atom, Cond, Expr, Map, Relation};

#[derive(Default)]
pub(super) struct Purifier {
    pub(super) system: System,
    pub(super) splits: Vec<Cases>,
    atoms: Map<Atom, Polynomial>,
    /// Each divisor that is not a constant, with a quotient by it.
    quotients: Vec<(Expr, Polynomial)>,
    unknowns: Unknown,
}

fn at_least_zero<const N: usize>(polynomials: [Polynomial; N]) -> System {
    System { zero: Vec::new(), non_negative: polynomials.into() }
}

fn all_zero<const N: usize>(polynomials: [Polynomial; N]) -> System {
    System { zero: polynomials.into(), non_negative: Vec::new() }
}

impl Purifier {
    pub(super) fn of<'a>(conds: impl IntoIterator<Item = &'a Cond>) -> Purifier {
        let mut purifier = Purifier::default();
        conds.into_iter().for_each(|cond| purifier.assume(cond));
        purifier
    }

    pub(super) fn fresh(&mut self) -> Unknown {
        self.unknowns += 1;
        self.unknowns - 1
    }

    fn anything(&mut self) -> Polynomial {
        Polynomial::unknown(self.fresh())
    }

    pub(super) fn assume(&mut self, cond: &Cond) {
        let value = self.polynomial(&cond.expr);
        match cond.relation {
            Relation::NonNegative => self.system.non_negative.push(value),
            Relation::Zero => self.system.zero.push(value),
            Relation::NonZero => {
                self.splits.push(vec![
                    at_least_zero([value.less_one()]),
                    at_least_zero([value.negated().less_one()]),
                ]);
            }
        }
    }

    pub(super) fn polynomial(&mut self, expr: &Expr) -> Polynomial {
        let mut parts = vec![Polynomial::constant(expr.constant_term().into())];
        for (atoms, coefficient) in expr.terms() {
            let start = Polynomial::constant((*coefficient).into());
            let product = atoms.iter().try_fold(start, |product, atom| product.times(&self.atom(atom)));
            parts.push(product.unwrap_or_else(|| self.anything()));
        }
        Polynomial::sum(parts)
    }

    fn atom(&mut self, atom: &Atom) -> Polynomial {
        if let Some(known) = self.atoms.get(atom) {
            return known.clone();
        }
        match atom {
            Atom::FloorDiv(dividend, divisor) | Atom::Mod(dividend, divisor) => {
                self.divide(dividend, divisor)
            }
            _ => {
                let value = self.anything();
                self.describe(atom, &value);
                self.atoms.insert(atom.clone(), value);
            }
        }
        self.atoms[atom].clone()
    }

    fn describe(&mut self, atom: &Atom, value: &Polynomial) {
        if let Atom::Extent(_) = atom {
            self.system.non_negative.push(value.clone());
        } else if let Some((a, b)) = atom.operands() {
            let gaps = [a, b].map(|side| self.polynomial(side).minus(value));
            let gaps = if let Atom::Min(..) = atom { gaps } else { gaps.map(|gap| gap.negated()) };
            self.system.non_negative.extend(gaps.clone());
            self.splits.push(gaps.map(|gap| all_zero([gap])).into());
        }
    }

    fn divide(&mut self, dividend: &Expr, divisor: &Expr) {
        let (whole, by) = (self.polynomial(dividend), self.polynomial(divisor));
        // A remainder's quotient may stand elsewhere in another form: that of `(x floordiv 9) mod 64` is
        // `x floordiv 576`. They must be one unknown for the digits of a number to add up to it.
        let normal = dividend.floor_div(divisor);
        let is_plain = normal.as_atom() == Some(&Atom::FloorDiv(dividend.clone(), divisor.clone()));
        let quotient = if is_plain { self.anything() } else { self.polynomial(&normal) };
        let remainder = by.times(&quotient).map_or_else(|| self.anything(), |taken| whole.minus(&taken));
        let positive = at_least_zero([by.less_one(), remainder.clone(), by.minus(&remainder).less_one()]);
        if divisor.as_constant().is_some_and(|constant| constant > 0) {
            self.system.non_negative.extend(positive.non_negative.into_iter().skip(1));
        } else {
            let negative = [by.negated().less_one(), remainder.negated(), remainder.minus(&by).less_one()];
            // The quotient's sign follows from the rest, but only through products.
            let signs =
                [[whole.clone(), quotient.clone()], [&whole, &quotient].map(|x| x.negated().less_one())];
            let mut cases: Cases = signs.map(|sign| positive.with(&at_least_zero(sign))).into();
            cases.extend([all_zero([by, quotient.clone()]), at_least_zero(negative)]);
            self.splits.push(cases);
            // Two instances of a fused loop: once the quotients are ordered, so are their products.
            for (_, earlier) in self.quotients.iter().filter(|(other, _)| other == divisor) {
                let gap = quotient.minus(earlier);
                let apart = [gap.less_one(), gap.negated().less_one()].map(|side| at_least_zero([side]));
                self.splits.push([all_zero([gap])].into_iter().chain(apart).collect());
            }
            self.quotients.push((divisor.clone(), quotient.clone()));
        }
        self.atoms.insert(Atom::FloorDiv(dividend.clone(), divisor.clone()), quotient);
        self.atoms.insert(Atom::Mod(dividend.clone(), divisor.clone()), remainder);
    }
}

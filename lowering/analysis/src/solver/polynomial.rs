//! Polynomials over numbered unknowns. Unlike index expressions they never wrap: an operation
//! that would grow too large gives `None`.

use smallvec::SmallVec;

pub(super) type Unknown = u32;
/// Sorted unknowns; the empty product is 1.
pub(super) type Product = SmallVec<[Unknown; 4]>;

const MAX_TERMS: usize = 256;
/// Leaves room to add coefficients without checks.
const MAX_COEFFICIENT: i128 = 1 << 100;

#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub(super) struct Polynomial(Vec<(Product, i128)>);

impl Polynomial {
    fn from_terms(mut terms: Vec<(Product, i128)>) -> Polynomial {
        terms.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|later, kept| {
            let alike = later.0 == kept.0;
            kept.1 += if alike { later.1 } else { 0 };
            alike
        });
        terms.retain(|&(_, coefficient)| coefficient != 0);
        Polynomial(terms)
    }

    pub(super) fn constant(value: i128) -> Polynomial {
        Polynomial::from_terms(vec![(Product::new(), value)])
    }

    pub(super) fn unknown(unknown: Unknown) -> Polynomial {
        Polynomial(vec![(smallvec::smallvec![unknown], 1)])
    }

    pub(super) fn sum(parts: impl IntoIterator<Item = Polynomial>) -> Polynomial {
        Polynomial::from_terms(parts.into_iter().flat_map(|part| part.0).collect())
    }

    pub(super) fn terms(&self) -> &[(Product, i128)] {
        &self.0
    }

    pub(super) fn degree(&self) -> usize {
        self.0.iter().map(|(product, _)| product.len()).max().unwrap_or(0)
    }

    pub(super) fn unknowns(&self) -> impl Iterator<Item = Unknown> {
        self.0.iter().flat_map(|(product, _)| product.iter().copied())
    }

    /// The products of two or more unknowns.
    pub(super) fn products(&self) -> impl Iterator<Item = &Product> {
        self.0.iter().map(|(product, _)| product).filter(|product| product.len() > 1)
    }

    pub(super) fn negated(&self) -> Polynomial {
        Polynomial(self.0.iter().map(|(product, coefficient)| (product.clone(), -coefficient)).collect())
    }

    pub(super) fn minus(&self, other: &Polynomial) -> Polynomial {
        Polynomial::sum([self.clone(), other.negated()])
    }

    pub(super) fn less_one(&self) -> Polynomial {
        self.minus(&Polynomial::constant(1))
    }

    pub(super) fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        if self.0.len() * other.0.len() > MAX_TERMS {
            return None;
        }
        let terms = itertools::iproduct!(&self.0, &other.0).map(|((left, a), (right, b))| {
            let mut product: Product = left.iter().chain(right).copied().collect();
            product.sort_unstable();
            Some((product, a.checked_mul(*b).filter(|both| both.abs() < MAX_COEFFICIENT)?))
        });
        Some(Polynomial::from_terms(terms.collect::<Option<_>>()?))
    }

    /// An unknown other than `kept`, and its value, given that this polynomial is zero.
    pub(super) fn solve(&self, kept: Option<Unknown>) -> Option<(Unknown, Polynomial)> {
        self.0.iter().rev().find_map(|(product, coefficient)| {
            let &[unknown] = &product[..] else { return None };
            let occurs_once = self.unknowns().filter(|&other| other == unknown).count() == 1;
            (coefficient.abs() == 1 && occurs_once && Some(unknown) != kept).then(|| {
                let oriented = if *coefficient == 1 { self.clone() } else { self.negated() };
                (unknown, Polynomial::unknown(unknown).minus(&oriented))
            })
        })
    }

    pub(super) fn substitute(&self, unknown: Unknown, value: &Polynomial) -> Option<Polynomial> {
        if self.unknowns().all(|other| other != unknown) {
            return Some(self.clone());
        }
        let term = |(product, coefficient): &(Product, i128)| {
            let others: Product = product.iter().copied().filter(|&other| other != unknown).collect();
            let power = product.len() - others.len();
            (0..power).try_fold(Polynomial(vec![(others, *coefficient)]), |so_far, _| so_far.times(value))
        };
        Some(Polynomial::sum(self.0.iter().map(term).collect::<Option<Vec<_>>>()?))
    }
}

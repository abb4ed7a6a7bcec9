//! Decides whether conditions on integers can hold together. It is sound and incomplete: "no" is a
//! proof, "yes" only means that none was found within a fixed effort.
//!
//! Quotients, remainders, minima and maxima become fresh unknowns with conditions and case splits.
//! Products of unknowns count as unknowns of their own, tied down by products of the conditions.
//! What remains is linear, and goes to Fourier–Motzkin elimination with GCD tests.

mod linear;
mod memory;
mod polynomial;
mod purify;

use linear::Matrix;
use memory::remembered;
use polynomial::{Polynomial, Product, Unknown};
use purify::Purifier;
use terrace_ir::{Cond, Expr, Set};

/// How many cases one query may examine.
const MAX_CASES: u32 = 96;
/// How many products of conditions one case may add.
const MAX_PRODUCTS: usize = 96;

/// Constant bounds, inclusive; `None` where there is none, or none was found.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Interval {
    /// The least value.
    pub min: Option<i64>,
    /// The greatest value.
    pub max: Option<i64>,
}

impl Interval {
    /// The value, if there is only one.
    pub fn as_constant(self) -> Option<i64> {
        self.min.filter(|_| self.min == self.max)
    }

    fn hull(self, other: Interval) -> Interval {
        let both = |a: Option<i64>, b, pick: fn(i64, i64) -> i64| a.zip(b).map(|(a, b)| pick(a, b));
        Interval { min: both(self.min, other.min, i64::min), max: both(self.max, other.max, i64::max) }
    }
}

/// Conditions that all hold.
#[derive(Clone, Default)]
struct System {
    zero: Vec<Polynomial>,
    non_negative: Vec<Polynomial>,
}

/// Alternatives, of which at least one holds.
type Cases = Vec<System>;

/// Whether the conditions may hold together.
pub(crate) fn is_possible<'a>(conds: impl IntoIterator<Item = &'a Cond>) -> bool {
    let conds: Vec<_> = conds.into_iter().collect();
    let is_linear = |cond: &&Cond| {
        cond.expr.terms().iter().all(|(atoms, _)| matches!(&atoms[..], [atom] if atom.operands().is_none()))
    };
    if conds.iter().all(is_linear) { decide(&conds) } else { remembered(&conds, decide) }
}

fn decide(conds: &[&Cond]) -> bool {
    let purifier = Purifier::of(conds.iter().copied());
    // Most proofs need no product, and products make every case dear.
    if let Some(linear) = purifier.system.linear_part()
        && Matrix::new(&linear, None).project().is_none()
    {
        return false;
    }
    search(&purifier.system, &purifier.splits, &mut { MAX_CASES })
}

fn search(system: &System, splits: &[Cases], effort: &mut u32) -> bool {
    if *effort == 0 {
        return true;
    }
    *effort -= 1;
    system.project(None).is_some()
        && splits
            .split_first()
            .is_none_or(|(cases, rest)| cases.iter().any(|case| search(&system.with(case), rest, effort)))
}

/// Bounds on `expr` where the conditions hold, or `None` if they never do.
pub(crate) fn range<'a>(conds: impl IntoIterator<Item = &'a Cond>, expr: &Expr) -> Option<Interval> {
    let mut purifier = Purifier::default();
    let (value, kept) = (purifier.polynomial(expr), purifier.fresh());
    let own_splits = purifier.splits.len();
    conds.into_iter().for_each(|cond| purifier.assume(cond));
    purifier.system.zero.push(value.minus(&Polynomial::unknown(kept)));
    // The expression's own case splits come first, and matter most.
    let depth = purifier.splits.len().min(own_splits.clamp(2, 4));
    range_by_cases(&purifier.system, &purifier.splits[..depth], kept)
}

fn range_by_cases(system: &System, splits: &[Cases], kept: Unknown) -> Option<Interval> {
    let Some((cases, rest)) = splits.split_first() else { return system.project(Some(kept)) };
    cases.iter().filter_map(|case| range_by_cases(&system.with(case), rest, kept)).reduce(Interval::hull)
}

impl System {
    fn with(&self, more: &System) -> System {
        let joined = |a: &[Polynomial], b: &[Polynomial]| [a, b].concat();
        System {
            zero: joined(&self.zero, &more.zero),
            non_negative: joined(&self.non_negative, &more.non_negative),
        }
    }

    /// The conditions without products, unless that is all of them.
    fn linear_part(&self) -> Option<System> {
        let is_linear = |polynomial: &&Polynomial| polynomial.degree() <= 1;
        let keep = |list: &[Polynomial]| list.iter().filter(is_linear).cloned().collect();
        let is_all = self.zero.iter().chain(&self.non_negative).all(|polynomial| is_linear(&polynomial));
        (!is_all).then(|| System { zero: keep(&self.zero), non_negative: keep(&self.non_negative) })
    }

    /// `None` if it has no solution, else bounds on `kept`.
    fn project(&self, kept: Option<Unknown>) -> Option<Interval> {
        if self.zero.iter().chain(&self.non_negative).all(|polynomial| polynomial.degree() <= 1) {
            return Matrix::new(self, kept).project();
        }
        let mut system = self.clone();
        system.substitute_equalities(kept);
        system.multiply_conditions();
        Matrix::new(&system, kept).project()
    }

    /// Substituting before products become unknowns keeps `n * x` and `n * y` equal when `x = y`.
    fn substitute_equalities(&mut self, kept: Option<Unknown>) {
        let solve = |zero: &[Polynomial]| {
            let solutions = zero.iter().enumerate().filter_map(|(at, each)| Some((at, each.solve(kept)?)));
            solutions.min_by_key(|(_, (_, value))| value.degree())
        };
        while let Some((position, (unknown, value))) = solve(&self.zero) {
            self.zero.swap_remove(position);
            for list in [&mut self.zero, &mut self.non_negative] {
                // Dropping a condition that grew too large only loses precision.
                *list = list.iter().filter_map(|each| each.substitute(unknown, &value)).collect();
            }
        }
    }

    /// Adds those products of two conditions that bear on the products of unknowns at hand.
    fn multiply_conditions(&mut self) {
        let all = self.zero.iter().chain(&self.non_negative);
        let present: Set<Product> = all.flat_map(Polynomial::products).cloned().collect();
        let factors: Set<Unknown> = present.iter().flatten().copied().collect();
        let highest = present.iter().map(Product::len).max().unwrap_or(0);
        // Beyond degree two, a proof may pass through a product that no condition names.
        let is_of_use = |product: &Polynomial| {
            let unnamed = product.products().filter(|&each| !present.contains(each)).count();
            unnamed == 0 || (highest > 2 && unnamed == 1 && product.products().count() > 1)
        };
        let mut seen: Set<Polynomial> = self.non_negative.iter().cloned().collect();
        let limit = self.non_negative.len() + MAX_PRODUCTS;
        for _ in 1..highest.min(4) {
            let usable =
                |each: &&Polynomial| each.degree() > 0 && each.unknowns().all(|u| factors.contains(&u));
            let usable: Vec<_> = self.non_negative.iter().filter(usable).cloned().collect();
            for (position, a) in usable.iter().enumerate() {
                for b in usable[..=position].iter().filter(|b| a.degree() + b.degree() <= highest) {
                    if let Some(product) = a.times(b).filter(is_of_use)
                        && self.non_negative.len() < limit
                        && seen.insert(product.clone())
                    {
                        self.non_negative.push(product);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use terrace_ir::{Atom, Relation, Value};

    fn var(position: usize) -> Expr {
        Value::from_index(position).into()
    }

    fn within(expr: &Expr, extent: impl Into<Expr>) -> [Cond; 2] {
        [Cond::ge(expr, 0), Cond::lt(expr, extent)]
    }

    #[test]
    fn rows_of_symbolic_length_do_not_overlap() {
        let ([i, j, p, q], n) = ([0, 1, 2, 3].map(var), Expr::extent("n"));
        let same = [Cond::equal(&i * &n + &j, &p * &n + &q), Cond::lt(&i, &p)];
        assert!(!is_possible(same.iter().chain(&within(&j, &n)).chain(&within(&q, &n))));
        assert!(is_possible(same.iter().chain(&within(&j, &n + 1)).chain(&within(&q, &n))));
    }

    #[test]
    fn a_fused_loop_stays_in_range() {
        let (f, [n, m, k]) = (var(0), ["n", "m", "k"].map(Expr::extent));
        for (extent, quotient) in [(&n * &m, f.floor_div(&m)), (&n * &m * &k, f.floor_div(&k).floor_div(&m))]
        {
            for outside in within(&quotient, &n).map(|cond| cond.negated()) {
                assert!(!is_possible(within(&f, &extent).iter().chain([&outside])), "{outside:?}");
            }
        }
    }

    #[test]
    fn iterations_of_a_fused_loop_have_tiles_of_their_own() {
        let ([f, g, i, j, p, q], n) = ([0, 1, 2, 3, 4, 5].map(var), Expr::extent("n").ceil_div(8));
        let element = |f: &Expr, i: &Expr, j: &Expr| [f.floor_div(&n) * 6 + i, f.modulo(&n) * 8 + j];
        let same = element(&f, &i, &j).into_iter().zip(element(&g, &p, &q)).map(|(a, b)| Cond::equal(a, b));
        let ranges = [within(&i, 6), within(&p, 6), within(&j, 8), within(&q, 8)].concat();
        let conds: Vec<_> = same.chain(ranges).chain(within(&f, &g)).chain([Cond::lt(&g, &n * 3)]).collect();
        assert!(!is_possible(&conds));
    }

    #[test]
    fn numbers_with_the_same_digits_are_equal() {
        let [x, y] = [0, 1].map(var);
        let digits =
            |x: &Expr| [x.floor_div(576), x.floor_div(9).modulo(64), x.floor_div(3).modulo(3), x.modulo(3)];
        let same = digits(&x).into_iter().zip(digits(&y)).map(|(a, b)| Cond::equal(a, b));
        assert!(!is_possible(&same.chain([Cond::lt(&x, &y)]).collect::<Vec<_>>()));
    }

    #[test]
    fn parity_is_noticed() {
        assert!(!is_possible(&[Cond::equal(var(0) * 6 + var(1) * 4, var(2) * 2 + 1)]));
    }

    fn expression() -> impl Strategy<Value = Expr> {
        let leaf = prop_oneof![(0..3usize).prop_map(var), (-4i64..7).prop_map(Expr::from)];
        leaf.prop_recursive(3, 8, 2, |inner| {
            (inner.clone(), inner, 0..8).prop_map(|(a, b, operation)| match operation {
                0 | 1 => a + b,
                2 => a - b,
                3 => a * b,
                4 => a.floor_div(b),
                5 => a.modulo(b),
                6 => a.minimum(b),
                _ => a.maximum(b),
            })
        })
    }

    proptest! {
        #[test]
        fn no_real_solution_is_ruled_out(
            exprs in prop::collection::vec((expression(), 0..4usize), 1..5),
            measured in expression(),
        ) {
            let relations = [Relation::NonNegative, Relation::NonNegative, Relation::Zero, Relation::NonZero];
            let mut conds: Vec<_> = exprs.into_iter().map(|(expr, at)| Cond::new(expr, relations[at])).collect();
            conds.extend((0..3).flat_map(|position| within(&(var(position) + 2), 6)));
            let (possible, bounds) = (is_possible(&conds), range(&conds, &measured));
            let facts = crate::Facts::from_iter(conds.clone());
            let simplified = facts.simplify(&measured);
            for point in itertools::iproduct!(-2..4, -2..4, -2..4).map(<[i64; 3]>::from) {
                let leaf = &mut |atom: &Atom| if let Atom::Var(v) = atom { Some(point[v.index()]) } else { None };
                if conds.iter().all(|cond| cond.evaluate(leaf) == Some(true)) {
                    let (value, bounds) = (measured.evaluate(leaf).unwrap(), bounds.unwrap());
                    prop_assert!(possible);
                    prop_assert!(bounds.min.is_none_or(|min| min <= value) && bounds.max.is_none_or(|max| value <= max));
                    prop_assert_eq!(simplified.evaluate(leaf), Some(value));
                }
            }
        }
    }
}

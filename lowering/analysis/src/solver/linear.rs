//! Fourier–Motzkin elimination over the integers. Rows that overflow or exceed the limit are
//! dropped, which can only admit more solutions.

use super::polynomial::{Polynomial, Product, Unknown};
use super::{Interval, System};
use num_integer::Integer;

const MAX_ROWS: usize = 400;
/// Column 0 holds the constant, and column 1 the unknown that is kept.
const FIRST_ELIMINATED: usize = 2;

type Row = Vec<i64>;

pub(super) struct Matrix {
    columns: usize,
    zero: Vec<Row>,
    non_negative: Vec<Row>,
}

impl Matrix {
    /// Gives each product of unknowns a column.
    pub(super) fn new(system: &System, kept: Option<Unknown>) -> Matrix {
        let first: [Product; FIRST_ELIMINATED] =
            [Product::new(), smallvec::smallvec![kept.unwrap_or(Unknown::MAX)]];
        let mut products: Vec<&Product> = first.iter().collect();
        for (product, _) in system.zero.iter().chain(&system.non_negative).flat_map(Polynomial::terms) {
            if !products.contains(&product) {
                products.push(product);
            }
        }
        let row = |polynomial: &Polynomial| {
            let mut row = vec![0; products.len()];
            for (product, coefficient) in polynomial.terms() {
                row[products.iter().position(|&other| other == product)?] = narrow(*coefficient)?;
            }
            Some(row)
        };
        let rows = |list: &[Polynomial]| list.iter().filter_map(row).collect();
        Matrix { columns: products.len(), zero: rows(&system.zero), non_negative: rows(&system.non_negative) }
    }

    /// `None` if there is no solution, else bounds on the kept unknown.
    pub(super) fn project(mut self) -> Option<Interval> {
        self.pin_single_values();
        while let Some(equality) = self.zero.pop() {
            self.use_equality(equality)?;
        }
        loop {
            self.tighten()?;
            let signs = |column: usize| {
                let count =
                    |sign| self.non_negative.iter().filter(|row| row[column].signum() == sign).count();
                (count(1), count(-1))
            };
            // Eliminating a column whose coefficients are all ±1 loses no integer information.
            let cost = |column: usize| {
                let (lower, upper) = signs(column);
                let is_lossy = lower * upper > 0 && self.non_negative.iter().any(|row| row[column].abs() > 1);
                (lower + upper > 0).then_some((is_lossy, lower * upper, column))
            };
            match (FIRST_ELIMINATED..self.columns).filter_map(cost).min() {
                Some((.., column)) => self.eliminate(column),
                None => return self.bounds(),
            }
        }
    }

    /// Adds an equality for each unknown that its bounds leave one value. Changes of variables
    /// would hide that, and by how much would depend on the order of the columns.
    fn pin_single_values(&mut self) {
        // For each column, the greatest value of the unknown and of its negation.
        let mut limits = vec![[None::<i128>; 2]; self.columns];
        for row in self.non_negative.iter().cycle().take(2 * self.non_negative.len()) {
            let most = |limits: &[[Option<i128>; 2]], column: usize| {
                limits[column][usize::from(row[column] < 0)]?.checked_mul(row[column].abs().into())
            };
            let used = || (1..self.columns).filter(|&column| row[column] != 0);
            for column in used() {
                let mut others = used().filter(|&other| other != column);
                let slack =
                    others.try_fold(i128::from(row[0]), |sum, other| sum.checked_add(most(&limits, other)?));
                if let Some(limit) = slack.map(|slack| slack.div_euclid(row[column].abs().into())) {
                    let known = &mut limits[column][usize::from(row[column] > 0)];
                    *known = Some(known.map_or(limit, |known| known.min(limit)));
                }
            }
        }
        for (column, [above, below]) in limits.into_iter().enumerate() {
            if let Some(negated) = below.and_then(narrow).filter(|&negated| above == Some((-negated).into()))
            {
                let mut equality = vec![0; self.columns];
                (equality[0], equality[column]) = (negated, 1);
                self.zero.push(equality);
            }
        }
    }

    fn use_equality(&mut self, mut equality: Row) -> Option<()> {
        loop {
            let divisor = content(&equality);
            if divisor == 0 || equality[0] % divisor != 0 {
                return (equality[0] == 0).then_some(());
            }
            equality.iter_mut().for_each(|entry| *entry /= divisor);
            let used = (FIRST_ELIMINATED..self.columns).filter(|&column| equality[column] != 0);
            let Some(pivot) = used.clone().min_by_key(|&column| equality[column].abs()) else { break };
            // Adding a multiple of `step` changes variables: as in Euclid's algorithm, it leaves
            // smaller coefficients, until one is ±1 and the pivot can be substituted away.
            let is_unit = equality[pivot].abs() == 1;
            if !is_unit && used.count() == 1 {
                break;
            }
            let mut step: Row = equality.iter().map(|entry| -(entry / equality[pivot])).collect();
            if !is_unit {
                step[pivot] = 0;
            }
            let apply = |row: &Row| combine(row, 1, &step, row[pivot]);
            for rows in [&mut self.zero, &mut self.non_negative] {
                rows.retain_mut(|row| row[pivot] == 0 || apply(row).map(|changed| *row = changed).is_some());
            }
            match apply(&equality) {
                Some(reduced) => equality = reduced,
                None => return Some(()),
            }
        }
        self.non_negative.push(equality.iter().map(|entry| -entry).collect());
        self.non_negative.push(equality);
        Some(())
    }

    /// Divides rows by their GCD, rounding the constant down, and keeps the strongest of rows that
    /// are alike. `None` if a row is false.
    fn tighten(&mut self) -> Option<()> {
        for row in &mut self.non_negative {
            match content(row) {
                0 if row[0] < 0 => return None,
                0 | 1 => {}
                divisor => row.iter_mut().for_each(|entry| *entry = Integer::div_floor(entry, &divisor)),
            }
        }
        self.non_negative.retain(|row| row[1..].iter().any(|&entry| entry != 0));
        self.non_negative.sort_unstable_by(|a, b| (&a[1..], a[0]).cmp(&(&b[1..], b[0])));
        self.non_negative.dedup_by(|weaker, kept| weaker[1..] == kept[1..]);
        Some(())
    }

    fn eliminate(&mut self, column: usize) {
        let bounds: Vec<Row> = self.non_negative.extract_if(.., |row| row[column] != 0).collect();
        let (lower, upper): (Vec<_>, Vec<_>) = bounds.iter().partition(|row| row[column] > 0);
        let combined =
            itertools::iproduct!(lower, upper).filter_map(|(a, b)| combine(a, -b[column], b, a[column]));
        let room = MAX_ROWS.saturating_sub(self.non_negative.len());
        self.non_negative.extend(combined.take(room));
    }

    /// Reads the rows that are left, which `tighten` has made `±x + c >= 0`.
    fn bounds(&self) -> Option<Interval> {
        let bound = |sign: i64| self.non_negative.iter().find(|row| row[1] == sign).map(|row| -sign * row[0]);
        let interval = Interval { min: bound(1), max: bound(-1) };
        interval.min.zip(interval.max).is_none_or(|(min, max)| min <= max).then_some(interval)
    }
}

/// Refuses the least integer too, so that negating is always safe.
fn narrow(value: i128) -> Option<i64> {
    i64::try_from(value).ok().filter(|&narrowed| narrowed != i64::MIN)
}

fn combine(a: &Row, times_a: i64, b: &Row, times_b: i64) -> Option<Row> {
    let entry =
        |(&a, &b): (&i64, &i64)| i128::from(a) * i128::from(times_a) + i128::from(b) * i128::from(times_b);
    a.iter().zip(b).map(entry).map(narrow).collect()
}

fn content(row: &Row) -> i64 {
    let mut entries = row[1..].iter().filter(|&&entry| entry != 0);
    entries.try_fold(0, |divisor: i64, entry| Some(divisor.gcd(entry)).filter(|&gcd| gcd != 1)).unwrap_or(1)
}

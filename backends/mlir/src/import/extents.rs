//! The names of a function's `?` extents, and what its ops reveal about them.

use terrace_ir::{Atom, Expr, Map, Name, Set};

/// Words that mean something else where an extent may stand.
const RESERVED: [&str; 14] = [
    "assume_independent",
    "ceildiv",
    "else",
    "false",
    "floordiv",
    "loc",
    "max",
    "min",
    "mod",
    "pipeline",
    "to",
    "true",
    "unroll",
    "where",
];

/// It outlives an attempt to import the function: one that learns something is made again, so that
/// every op sees the final shapes.
#[derive(Default)]
pub(super) struct Extents {
    /// The positions of the `index` parameters that are extents.
    pub(super) counts: Set<usize>,
    /// The extents that others determine. No solution uses an extent that has one.
    solutions: Map<Name, Expr>,
    /// This attempt's extents, each with whether a parameter's value gives it.
    declared: Vec<(Name, bool)>,
    has_learnt: bool,
}

impl Extents {
    /// Ends an attempt, and says whether another would come out differently.
    pub(super) fn finish_attempt(&mut self) -> bool {
        self.declared.clear();
        std::mem::take(&mut self.has_learnt)
    }

    /// Makes an extent whose name is like `wish`, and unlike all others.
    pub(super) fn fresh(&mut self, wish: &str, is_count: bool) -> Expr {
        let mut name = wish.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        while RESERVED.contains(&name.as_str()) || self.declared.iter().any(|(taken, _)| **taken == name) {
            name.push('_');
        }
        self.declare(name.as_str().into(), is_count);
        self.resolve(&Expr::extent(name))
    }

    /// Makes an extent that the user has named.
    pub(super) fn declare(&mut self, name: Name, is_count: bool) {
        match self.declared.iter_mut().find(|(taken, _)| *taken == name) {
            Some((_, was_count)) => *was_count |= is_count,
            None => self.declared.push((name, is_count)),
        }
    }

    pub(super) fn resolve(&self, expr: &Expr) -> Expr {
        if self.solutions.is_empty() {
            return expr.clone();
        }
        expr.substitute_extents(|name| self.solutions.get(&name).cloned())
    }

    /// Makes two expressions of extents equal, if one extent can be given as a sum of the others.
    /// The name that was declared first is the one that stays.
    pub(super) fn unify(&mut self, a: &Expr, b: &Expr) -> bool {
        let difference = self.resolve(&(a - b));
        let is_count = |name: Name| self.declared.contains(&(name, true));
        let solve = |&(name, _): &(Name, bool)| {
            let (own, rest) = difference.partition(|atoms, _| atoms[..] == [Atom::Extent(name)]);
            let [(_, sign @ (1 | -1))] = own.terms() else { return None };
            let solution = rest * -*sign;
            let is_sum =
                solution.constant_term() >= 0 && solution.terms().iter().all(|(_, factor)| *factor > 0);
            // A parameter's value can only give an extent that has a name.
            let suits = !is_count(name)
                || matches!(solution.as_atom(), Some(Atom::Extent(other)) if is_count(*other));
            (is_sum && suits && !solution.extents().contains(&name)).then_some((name, solution))
        };
        let Some((name, solution)) = self.declared.iter().rev().find_map(solve) else {
            return difference.is(0);
        };
        for earlier in self.solutions.values_mut() {
            *earlier = earlier.substitute_extents(|used| (used == name).then(|| solution.clone()));
        }
        self.solutions.insert(name, solution);
        self.has_learnt = true;
        true
    }
}

//! Inline indices and conditions as `arith` ops.

use super::writer::{Theirs, Writer};
use terrace_analysis::Facts;
use terrace_dialects::arith::IntPredicate;
use terrace_ir::syntax::Parameter;
use terrace_ir::{Atom, Cond, Expr, Relation, Type};

impl<'c> Writer<'c> {
    fn number(&mut self, number: i64) -> Theirs<'c> {
        self.constant(&number.into(), Type::index())
    }

    pub(super) fn index(&mut self, expr: &Expr) -> Theirs<'c> {
        let mut terms = Vec::new();
        for (atoms, coefficient) in expr.terms() {
            let mut factors: Vec<_> = atoms.iter().map(|atom| self.atom(atom)).collect();
            factors.extend((*coefficient != 1).then(|| self.number(*coefficient)));
            terms.extend(factors.into_iter().reduce(|a, b| self.calculate("arith.muli", &[a, b])));
        }
        terms.extend(
            (terms.is_empty() || expr.constant_term() != 0).then(|| self.number(expr.constant_term())),
        );
        terms.into_iter().reduce(|a, b| self.calculate("arith.addi", &[a, b])).expect("there is a term")
    }

    pub(super) fn indices(&mut self, exprs: &[Expr]) -> Vec<Theirs<'c>> {
        exprs.iter().map(|expr| self.index(expr)).collect()
    }

    /// The sizes that a type of this shape leaves open. An extent below 0 counts as 0.
    pub(super) fn open_sizes(&mut self, shape: &[Expr]) -> Vec<Theirs<'c>> {
        let facts = self.ir.entry().map_or_else(Facts::default, |entry| Facts::within(self.ir, entry));
        let open = shape.iter().filter(|extent| extent.as_constant().is_none());
        open.map(|extent| self.index(&facts.simplify(&extent.maximum(0)))).collect()
    }

    fn atom(&mut self, atom: &Atom) -> Theirs<'c> {
        let (a, b) = match atom {
            Atom::Var(value) => return self.get(*value),
            Atom::Extent(name) => return self.extents[name],
            _ => atom.operands().expect("the others have two"),
        };
        let (x, y) = (self.index(a), self.index(b));
        match atom {
            Atom::Min(..) => self.calculate("arith.minsi", &[x, y]),
            Atom::Max(..) => self.calculate("arith.maxsi", &[x, y]),
            Atom::FloorDiv(..) => self.quotient(x, y, b),
            _ => {
                let quotient = self.quotient(x, y, b);
                let whole = self.calculate("arith.muli", &[quotient, y]);
                self.calculate("arith.subi", &[x, whole])
            }
        }
    }

    /// `x floordiv y`, which is 0 where `y` is.
    fn quotient(&mut self, x: Theirs<'c>, y: Theirs<'c>, divisor: &Expr) -> Theirs<'c> {
        if divisor.as_constant().is_some_and(|constant| constant != 0) {
            return self.calculate("arith.floordivsi", &[x, y]);
        }
        let (zero, one) = (self.number(0), self.number(1));
        let is_zero = self.compare(IntPredicate::Eq, y, zero);
        let safe = self.calculate("arith.select", &[is_zero, one, y]);
        let quotient = self.calculate("arith.floordivsi", &[x, safe]);
        self.calculate("arith.select", &[is_zero, zero, quotient])
    }

    fn compare(&mut self, predicate: IntPredicate, a: Theirs<'c>, b: Theirs<'c>) -> Theirs<'c> {
        self.value("arith.cmpi", &[a, b], "i1", &[("predicate", predicate.to_attr().to_string())])
    }

    /// Whether an `i1` and all the conditions hold.
    pub(super) fn holds(&mut self, first: Option<Theirs<'c>>, conds: &[Cond]) -> Theirs<'c> {
        let mut truths = Vec::from_iter(first);
        for cond in conds {
            let predicate = match cond.relation {
                Relation::NonNegative => IntPredicate::Sge,
                Relation::Zero => IntPredicate::Eq,
                Relation::NonZero => IntPredicate::Ne,
            };
            let (left, _) = cond.expr.partition(|_, coefficient| coefficient > 0);
            let (a, b) = (self.index(&left), self.index(&(&left - &cond.expr)));
            truths.push(self.compare(predicate, a, b));
        }
        let all = truths.into_iter().reduce(|a, b| self.calculate("arith.andi", &[a, b]));
        all.unwrap_or_else(|| self.constant(&true.into(), Type::bool()))
    }
}

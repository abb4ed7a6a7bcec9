//! Inline index expressions and conditions. Index arithmetic is assumed not to overflow, so it is
//! plain signed arithmetic. A kernel computes those that its launch has bounded in 32 bits.

use super::Printer;
use crate::term::Term;
use crate::types::CType;
use itertools::Itertools;
use std::cmp::Reverse;
use terrace_dialects::simt::WARP;
use terrace_ir::{Atom, Cond, Expr, Relation, Set, Value};

/// What is known about a function's indices.
pub(super) struct Knowledge {
    bounded: Set<Value>,
    /// The type of those, and of extents. It is `None` on the host.
    bounded_type: Option<CType>,
    /// Values that are at least 0.
    pub naturals: Set<Value>,
    /// A thread's number, and that of its warp, which is used for all that whole warps agree on.
    pub warp: Option<(Value, Term)>,
    /// The type of the expression being printed.
    current: CType,
}

impl Default for Knowledge {
    fn default() -> Self {
        Knowledge {
            bounded: Set::default(),
            bounded_type: None,
            naturals: Set::default(),
            warp: None,
            current: CType::INDEX,
        }
    }
}

impl Knowledge {
    /// Says that expressions of these values fit in a type.
    pub(crate) fn bound(&mut self, values: Set<Value>, ty: CType) {
        (self.bounded, self.bounded_type) = (values, Some(ty));
    }

    /// The type of an expression of these values.
    pub(crate) fn type_of(&self, values: impl IntoIterator<Item = Value>) -> CType {
        let fits = |_: &CType| values.into_iter().all(|value| self.bounded.contains(&value));
        self.bounded_type.filter(fits).unwrap_or(CType::INDEX)
    }

    /// Says that a value is no less than an expression.
    pub(crate) fn note(&mut self, value: Value, least: &Expr) {
        if self.is_natural(least) {
            self.naturals.insert(value);
        }
    }

    /// The warp's number and a count of warps, if these are the thread's number and whole warps of threads.
    fn in_warps(&self, number: &Expr, threads: &Expr) -> Option<(Term, i64)> {
        let (_, warp) = self.warp.as_ref().filter(|(thread, _)| number.as_var() == Some(*thread))?;
        threads
            .as_constant()
            .filter(|&threads| threads > 0 && threads % WARP == 0)
            .map(|it| (warp.clone(), it / WARP))
    }

    /// Only a kernel asks, since division costs a GPU far more than a CPU.
    fn is_natural(&self, expr: &Expr) -> bool {
        let is_natural = |atom: &Atom| match atom {
            Atom::Var(value) => self.naturals.contains(value),
            Atom::Extent(_) => true,
            Atom::Mod(_, divisor) if divisor.as_constant() > Some(0) => true,
            Atom::Max(a, b) => self.is_natural(a) || self.is_natural(b),
            _ => atom.operands().is_some_and(|(a, b)| self.is_natural(a) && self.is_natural(b)),
        };
        self.bounded_type.is_some()
            && expr.constant_term() >= 0
            && expr
                .terms()
                .iter()
                .all(|(atoms, coefficient)| *coefficient > 0 && atoms.iter().all(is_natural))
    }
}

impl Printer<'_, '_> {
    pub(super) fn index(&mut self, expr: &Expr) -> Term {
        self.index_in(self.indices.type_of(expr.vars()), expr).exact(64)
    }

    fn index_in(&mut self, ty: CType, expr: &Expr) -> Term {
        self.indices.current = ty;
        self.polynomial(expr, None)
    }

    fn number(&mut self, value: i64) -> Term {
        let ty = self.indices.current;
        self.spell().int(value, ty)
    }

    /// An index as an operand of the expression being printed.
    fn leaf(&mut self, term: &Term) -> Term {
        let ty = self.indices.current;
        match &term.constant {
            Some(constant) => self.spell().int(constant.index(), ty),
            None if ty == CType::INDEX => self.spell().canonical(term),
            None => term.clone().exact(ty.bits()),
        }
    }

    /// Declares a variable for [`Printer::polynomial`] to set.
    pub(super) fn overflow_flag(&mut self) -> Term {
        let flag = self.unit.names.claim("overflow");
        self.out.definition(&flag, format!("bool {flag} = false;"));
        Term::primary(flag, CType::BOOL)
    }

    /// With a `flag`, each step that overflows sets that variable. The largest strides come first.
    pub(super) fn polynomial(&mut self, expr: &Expr, flag: Option<&str>) -> Term {
        let terms = expr.terms().iter().sorted_by_key(|(monomial, coefficient)| {
            (*coefficient < 0, Reverse(monomial.len()), Reverse(coefficient.unsigned_abs()))
        });
        let constant = expr.constant_term();
        let mut parts = terms.map(|(monomial, coefficient)| (&monomial[..], *coefficient)).collect_vec();
        if constant != 0 || parts.is_empty() {
            let leads = constant > 0 && parts.iter().all(|&(_, coefficient)| coefficient < 0);
            parts.insert(if leads { 0 } else { parts.len() }, (&[], constant));
        }
        let mut sum: Option<Term> = None;
        for (atoms, coefficient) in parts {
            let subtracts = sum.is_some() && coefficient < 0 && coefficient != i64::MIN;
            let scale = if subtracts { -coefficient } else { coefficient };
            let mut factors = atoms.iter().map(|atom| self.atom(atom, flag)).collect_vec();
            match scale {
                1 if !factors.is_empty() => {}
                -1 if !factors.is_empty() && flag.is_none() => {
                    factors[0] = self.spell().fully_typed(&factors[0]).prefixed("-");
                }
                _ => factors.push(self.number(scale)),
            }
            let product = factors.into_iter().reduce(|x, y| self.step(&x, "*", &y, flag)).expect("a factor");
            sum = Some(match sum {
                Some(sum) => self.step(&sum, if subtracts { "-" } else { "+" }, &product, flag),
                None => product,
            });
        }
        sum.expect("a part")
    }

    pub(super) fn step(&mut self, x: &Term, operator: &str, y: &Term, flag: Option<&str>) -> Term {
        match (flag, operator) {
            (None, _) => self.spell().operate(x, operator, y),
            (Some(flag), "+") => self.spell().checked("add", x, y, flag),
            (Some(flag), "-") => self.spell().checked("sub", x, y, flag),
            (Some(flag), _) => self.spell().checked("mul", x, y, flag),
        }
    }

    fn atom(&mut self, atom: &Atom, flag: Option<&str>) -> Term {
        let (dividend, divisor) = match atom {
            Atom::Var(value) => {
                let term = self.term(*value);
                return self.leaf(&term);
            }
            Atom::Extent(name) => return self.leaf(&self.extents[name].clone()),
            _ => atom.operands().expect("not a leaf"),
        };
        if let (Atom::FloorDiv(..), Some((warp, count))) = (atom, self.indices.in_warps(dividend, divisor))
            && count.count_ones() == 1
        {
            let (warp, amount) = (self.leaf(&warp), self.number(count.ilog2().into()));
            return self.spell().operate(&warp, ">>", &amount);
        }
        // NVIDIA's assembler (CUDA 13.0) can shift a negated register before it negates it.
        let is_negation =
            dividend.constant_term() == 0 && dividend.terms().iter().all(|&(_, factor)| factor < 0);
        if matches!(atom, Atom::FloorDiv(..))
            && divisor.as_constant() > Some(0)
            && is_negation
            && flag.is_none()
        {
            return self.polynomial(&-(-dividend).ceil_div(divisor), flag);
        }
        let [x, y] = [dividend, divisor].map(|expr| terrace_ir::recurse(|| self.polynomial(expr, flag)));
        let power = divisor.as_constant().filter(|&divisor| divisor > 0 && divisor.count_ones() == 1);
        let truncates = divisor.as_constant() > Some(0) && self.indices.is_natural(dividend);
        match (atom, power) {
            (Atom::Min(..), _) => self.spell().extreme("min", &x, &y, true),
            (Atom::Max(..), _) => self.spell().extreme("max", &x, &y, true),
            (Atom::FloorDiv(..), None) if truncates => self.spell().operate(&x, "/", &y),
            (_, None) if truncates => self.spell().operate(&x, "%", &y),
            (Atom::FloorDiv(..), None) => self.spell().floored("floor_div", &x, &y),
            (_, None) => self.spell().floored("floor_mod", &x, &y),
            (Atom::FloorDiv(..), Some(power)) => {
                let amount = self.number(power.ilog2().into());
                self.spell().operate(&x, ">>", &amount)
            }
            (_, Some(power)) => {
                let mask = self.number(power - 1);
                self.spell().operate(&x, "&", &mask)
            }
        }
    }

    /// Whether all the conditions hold.
    pub(super) fn holds(&mut self, conditions: &[Cond]) -> Term {
        let all =
            conditions.iter().map(|condition| self.condition(condition)).reduce(|all, next| all.and(&next));
        all.unwrap_or_else(|| self.spell().literal(&true.into(), CType::BOOL, 1))
    }

    /// Compares the positive terms with the negative ones, so that neither side has a minus.
    fn condition(&mut self, Cond { expr, relation }: &Cond) -> Term {
        let constant = expr.constant_term();
        let (negative, positive) = (expr - constant).partition(|_, coefficient| coefficient < 0);
        let (lesser, greater) = (-negative, positive);
        if let Some((warp, count)) = self.indices.in_warps(&lesser, &(&greater + constant + 1))
            && *relation == Relation::NonNegative
        {
            let count = self.spell().int(count, warp.ty);
            return self.spell().relate(&warp, "<", &count);
        }
        let (left, operator, right) = match relation {
            Relation::Zero | Relation::NonZero if greater.is(0) => {
                (lesser, if *relation == Relation::Zero { "==" } else { "!=" }, constant.into())
            }
            Relation::Zero => (greater, "==", lesser - constant),
            Relation::NonZero => (greater, "!=", lesser - constant),
            Relation::NonNegative if lesser.is(0) => (greater, ">=", -Expr::from(constant)),
            Relation::NonNegative if constant < 0 => (lesser - constant - 1, "<", greater),
            Relation::NonNegative => (lesser, "<=", greater + constant),
        };
        let ty = self.indices.type_of(expr.vars());
        let (left, right) = (self.index_in(ty, &left), self.index_in(ty, &right));
        self.spell().relate(&left, operator, &right)
    }
}

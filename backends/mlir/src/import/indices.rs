//! Integer arithmetic that stays an expression, so that shapes and subscripts can be reasoned about.

use super::array::delinearize;
use super::importer::{Importer, Step};
use super::known::Known;
use crate::upstream::Op;
use terrace_dialects::arith::IntPredicate;
use terrace_dialects::position_in;
use terrace_ir::syntax::Parameter;
use terrace_ir::{Cond, Dict, Expr, Int, Relation, Type};

/// A longer expression is left as ops, since chains of products can double in size.
const MAX_ATOMS: usize = 48;
/// No extent comes near this. Front ends write 2^63 - 1 for "to the end".
const HUGE: i64 = 1 << 62;

impl<'m> Importer<'_, 'm> {
    fn expr_of(&self, known: &Known) -> Option<Expr> {
        match known {
            Known::Index(expr, _) => Some(expr.clone()),
            Known::Value(value) if self.ir.ty(*value).is_index() => Some((*value).into()),
            _ => None,
        }
    }

    fn is_natural(&self, expr: &Expr) -> bool {
        expr.as_constant().map_or_else(|| self.facts().proves(&Cond::ge(expr, 0)), |constant| constant >= 0)
    }

    /// The expression as an integer of a type, if it cannot wrap there. Indices and sizes do not.
    fn fitted(&self, expr: Expr, ty: Type) -> Option<Known> {
        let (least, greatest) = Int::range(ty.int_width().filter(|width| (2..=64).contains(width))?, true);
        let fits = || {
            let range = self.facts().range(&expr);
            range.min.zip(range.max).is_some_and(|(min, max)| least <= min.into() && greatest >= max.into())
        };
        let is_size = || ty == Type::i64() && expr.vars().is_empty() && expr.content() < 1 << 32;
        (expr.size(MAX_ATOMS) < MAX_ATOMS && (ty.is_index() || is_size() || fits()))
            .then(|| Known::Index(expr, ty))
    }

    /// `a - b`, or something of the same sign.
    fn gap(&self, a: &Expr, b: &Expr) -> Option<Expr> {
        let is_huge = |expr: &Expr| expr.as_constant().is_some_and(|constant| constant >= HUGE);
        let is_modest = |expr: &Expr| expr.vars().is_empty() && expr.constant_term().unsigned_abs() < 1 << 32;
        match (a.as_constant(), b.as_constant()) {
            (Some(a), Some(b)) => Some((a.cmp(&b) as i64).into()),
            _ if is_huge(a) && is_modest(b) => Some(1.into()),
            _ if is_huge(b) && is_modest(a) => Some((-1).into()),
            _ => a.checked_add(&-b),
        }
    }

    fn holds(&self, conds: Vec<Cond>) -> Known {
        let facts = self.facts();
        let open = facts.residue(conds);
        if open.iter().any(|cond| facts.decide(cond) == Some(false)) {
            Known::truth(false)
        } else {
            Known::Holds(open)
        }
    }

    /// What an `arith` op gives, if that can be said without an op.
    pub(super) fn fold(&self, name: &str, operands: &[Known], ty: Type, attrs: Dict) -> Option<Known> {
        let name = name.strip_prefix("arith.")?;
        match (name, operands) {
            ("andi", [Known::Holds(a), Known::Holds(b)]) => return Some(self.holds([&a[..], b].concat())),
            ("ori", [Known::Holds(a), Known::Holds(b)]) => return self.either(a, b),
            ("xori", [Known::Holds(a), Known::Holds(b)]) if a.len() == 1 && b.is_empty() => {
                return Some(self.holds(vec![a[0].negated()]));
            }
            ("select", [Known::Holds(conds), a, b]) => return self.choose(conds, a, b, ty),
            _ => {}
        }
        let exprs: Vec<_> = operands.iter().map(|operand| self.expr_of(operand)).collect::<Option<_>>()?;
        let are_natural = || exprs.iter().all(|expr| self.is_natural(expr));
        let divides = || self.is_natural(&(&exprs[1] - 1));
        let power = || {
            exprs[1]
                .as_constant()
                .filter(|&by| by >= 0 && by + 1 < i64::from(ty.int_width().unwrap_or(0)))
                .map(|by| 1i64 << by)
        };
        let expr = match (name, &exprs[..]) {
            ("cmpi", [a, b]) => {
                let predicate = IntPredicate::from_attr(attrs.get("predicate")?)?;
                (!predicate.is_unsigned() || are_natural()).then_some(())?;
                return Some(self.holds(vec![predicate.on_indices(self.gap(a, b)?, 0.into())]));
            }
            ("index_cast" | "extsi", [a]) if ty.int_width() == Some(64) => {
                return Some(Known::Index(a.clone(), ty));
            }
            ("index_cast" | "extsi" | "trunci", [a]) => a.clone(),
            ("index_castui" | "extui", [a]) if are_natural() => a.clone(),
            ("addi", [a, b]) => a.checked_add(b)?,
            ("subi", [a, b]) => a.checked_add(&-b)?,
            ("muli", [a, b]) => a.checked_mul(b)?,
            ("shli", [a, _]) => a.checked_mul(&power()?.into())?,
            ("shrsi", [a, _]) => a.floor_div(power()?),
            ("shrui", [a, _]) if are_natural() => a.floor_div(power()?),
            ("floordivsi", [a, b]) => a.floor_div(b),
            ("ceildivsi", [a, b]) if divides() => a.ceil_div(b),
            ("ceildivui", [a, b]) if divides() && are_natural() => a.ceil_div(b),
            ("divsi" | "divui", [a, b]) if are_natural() => a.floor_div(b),
            ("remsi" | "remui", [a, b]) if are_natural() => a.modulo(b),
            ("minsi" | "minui" | "maxsi" | "maxui", [a, b]) if name.ends_with("si") || are_natural() => {
                self.extreme(a, b, name.starts_with("max"))?
            }
            _ => return None,
        };
        self.fitted(self.facts().simplify(&expr), ty)
    }

    fn extreme(&self, a: &Expr, b: &Expr, is_max: bool) -> Option<Expr> {
        Some(match self.gap(a, b)?.as_constant() {
            Some(gap) => if (gap >= 0) == is_max { a } else { b }.clone(),
            None if is_max => a.maximum(b),
            None => a.minimum(b),
        })
    }

    fn either(&self, a: &[Cond], b: &[Cond]) -> Option<Known> {
        let is_false = |conds: &[Cond]| Known::Holds(conds.to_vec()) == Known::truth(false);
        let kept = [(a, b), (b, a)].into_iter().find(|(kept, other)| kept.is_empty() || is_false(other))?.0;
        Some(Known::Holds(kept.to_vec()))
    }

    /// A select that is decided, or that takes the lesser or the greater of what it compares.
    fn choose(&self, conds: &[Cond], a: &Known, b: &Known, ty: Type) -> Option<Known> {
        if let Some(truth) = Known::Holds(conds.to_vec()).datum() {
            return Some(if truth.is_true() { a } else { b }.clone());
        }
        let ([cond], a, b) = (conds, self.expr_of(a)?, self.expr_of(b)?) else { return None };
        let gap = self.gap(&a, &b)?;
        let is_sign_of = |gap: &Expr| matches!((gap - &cond.expr).as_constant(), Some(0 | 1));
        let expr = match cond.relation {
            _ if gap.is(0) => a,
            Relation::NonNegative if is_sign_of(&gap) => a.maximum(b),
            Relation::NonNegative if is_sign_of(&-&gap) => a.minimum(b),
            // Where the two would differ, they are equal: `n == 1 ? 0 : i`, with i < n, is how front ends broadcast.
            Relation::Zero if self.facts().with([cond]).proves(&Cond::equal(&a, &b)) => b,
            _ => return None,
        };
        (expr.size(MAX_ATOMS) < MAX_ATOMS).then(|| Known::Index(self.facts().simplify(&expr), ty))
    }

    /// The ops of `affine` that compute indices.
    pub(super) fn affine_indices(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let operands = op.operands();
        let results = match op.name() {
            "affine.linearize_index" => {
                let [point, sizes] = op.operand_groups();
                let (point, sizes) = (self.indices(&point), self.mixed(op, "static_basis", &sizes));
                vec![position_in(with_open_start(&sizes, point.len()), &point)]
            }
            "affine.delinearize_index" => {
                let sizes = self.mixed(op, "static_basis", &operands[1..]);
                delinearize(&self.index(operands[0]), &with_open_start(&sizes, op.results().len()))
            }
            name => {
                let all = op.attr("map").affine().apply(&self.indices(&operands)).into_iter();
                let extreme =
                    all.reduce(|a, b| if name == "affine.max" { a.maximum(b) } else { a.minimum(b) });
                vec![extreme.map_or_else(|| self.refuse(op), Ok)?]
            }
        };
        let bounded = |expr: Expr| {
            let known = Known::index(self.facts().simplify(&expr));
            if expr.size(MAX_ATOMS) < MAX_ATOMS { known } else { Known::Value(self.emit(&known)) }
        };
        Ok(results.into_iter().map(bounded).collect())
    }
}

/// A basis of `rank` sizes. Whether or not the first was given, it bounds nothing.
fn with_open_start(sizes: &[Expr], rank: usize) -> Vec<Expr> {
    let inner = &sizes[sizes.len() - rank.saturating_sub(1)..];
    [Expr::from(0)].into_iter().chain(inner.iter().cloned()).take(rank).collect()
}

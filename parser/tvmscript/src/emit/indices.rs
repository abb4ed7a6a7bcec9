//! Terms as index expressions and as conditions on them, which is what the analyses can reason about.

use super::Emitter;
use crate::limits::MAX_INDEX_ATOMS;
use crate::operator::Operator::{self, *};
use crate::term::{Kind, Term};
use terrace_dialects::arith::{AndI, IndexCast, IndexCastUI};
use terrace_ir::{Cond, Diagnostic, Expr, Place, Relation, Result, Type, TypedOp, Value, error, recurse};

/// A test: conditions on indices that must all hold, and whatever else must.
#[derive(Default)]
pub(crate) struct Guard {
    pub conditions: Vec<Cond>,
    pub rest: Option<Value>,
}

/// What becomes of a part of a term that is no index arithmetic.
type Opaque<'a> = dyn FnMut(&mut Emitter, &Term) -> Result<Expr> + 'a;

impl Emitter {
    /// A subscript. The parts that depend on data are computed here.
    pub(crate) fn index(&mut self, term: &Term) -> Result<Expr> {
        self.decompose(term, &mut |emitter, part| {
            let cast = if part.dtype.is_signed() { IndexCast::op_name() } else { IndexCastUI::op_name() };
            let value = emitter.value(part)?;
            Ok(emitter.op(cast, &[value], Type::index(), part.loc).into())
        })
    }

    /// The bound of a loop. One that depends only on extents needs no ops, so its nest stays perfect.
    pub(crate) fn bound(&mut self, term: &Term) -> Result<Expr> {
        self.closed(term).ok().filter(|expr| expr.vars().is_empty()).map_or_else(|| self.index(term), Ok)
    }

    /// A size in a type. An integer parameter that it uses becomes an extent.
    pub(crate) fn size(&mut self, term: &Term) -> Result<Expr> {
        let size = self.closed(term)?.substitute(|value| {
            let (name, is_extent) = self.parameters.get_mut(&value)?;
            *is_extent = true;
            Some(Expr::extent(*name))
        });
        if let Some(variable) = size.vars().first() {
            let variable = self.ir.show(variable);
            return Err(error!(
                term.loc,
                "expected a size made of constants and extents, found one that uses {variable}"
            ));
        }
        Ok(size)
    }

    /// `b - a`, if that is a constant whatever the data.
    pub(crate) fn constant_difference(&mut self, a: &Term, b: &Term) -> Option<i64> {
        // The same text gives the same ops, so equal parts cancel. They are made where nothing keeps them.
        let scratch = self.ir.new_block(&[]);
        let place = self.move_to(Place::End(scratch));
        let difference = self.index(a).and_then(|a| Ok(self.index(b)? - a));
        self.move_to(place);
        while let Some(op) = self.ir.last_op(scratch) {
            self.ir.erase(op);
        }
        difference.ok()?.as_constant()
    }

    /// An index that takes no ops.
    fn closed(&mut self, term: &Term) -> Result<Expr> {
        self.decompose(term, &mut |emitter, part| {
            let refusal =
                || error!(part.loc, "expected a size made of constants and extents, found other data");
            let Kind::Choice { test, then, otherwise, .. } = &part.kind else { return Err(refusal()) };
            let (then, otherwise) = (emitter.closed(then)?, emitter.closed(otherwise)?);
            let step = combine(Mul, &emitter.indicator(test)?.ok_or_else(refusal)?, &(then - &otherwise));
            step.and_then(|step| combine(Add, &step, &otherwise)).ok_or_else(refusal)
        })
    }

    /// An index that is 1 where the test holds, and 0 elsewhere.
    fn indicator(&mut self, test: &Term) -> Result<Option<Expr>> {
        let step = |expr: &Expr| (expr + 1).maximum(0).minimum(1);
        recurse(|| match &test.kind {
            Kind::Int(truth) => Ok(Some((*truth as i64).into())),
            Kind::Not(inner) => Ok(self.indicator(inner)?.map(|holds| -holds + 1)),
            Kind::Binary(operator @ (And | Or), a, b) => {
                let both = self.indicator(a)?.zip(self.indicator(b)?);
                Ok(both.and_then(|(a, b)| combine(if *operator == And { Min } else { Max }, &a, &b)))
            }
            Kind::Binary(operator, a, b) if operator.compares() && a.dtype.is_index() => {
                let Cond { expr, relation } = compare(*operator, self.closed(a)?, self.closed(b)?);
                let is_zero = step(&expr).minimum(step(&-&expr));
                Ok(Some(match relation {
                    Relation::NonNegative => step(&expr),
                    Relation::Zero => is_zero,
                    Relation::NonZero => -is_zero + 1,
                }))
            }
            _ => Ok(None),
        })
    }

    fn decompose(&mut self, term: &Term, opaque: &mut Opaque<'_>) -> Result<Expr> {
        // Data may wrap at 32 bits, which a quotient would show.
        let is_exact = term.dtype.bits() == 64 || !term.holds.data;
        let expr = recurse(|| -> Result<Option<Expr>> {
            Ok(match &term.kind {
                Kind::Int(value) => i64::try_from(*value).ok().map(Expr::from),
                Kind::Index(expr) => Some(expr.clone()),
                Kind::Lane => Some(self.lane.clone()),
                Kind::Variable(name) => Some(match self.variables.get(name).cloned() {
                    Some(bound) => self.decompose(&bound, opaque)?,
                    None => Expr::extent(*name),
                }),
                _ if !term.dtype.is_index() => None,
                Kind::Cast(inner) if inner.dtype.is_index() && !inner.holds.data => {
                    Some(self.decompose(inner, opaque)?)
                }
                Kind::Binary(operator, a, b) if is_exact || matches!(operator, Add | Sub | Mul) => {
                    let is_possible = !operator.needs_integers() || b.as_int().is_some();
                    if is_possible && !matches!(operator, TruncDiv | TruncMod) && !term.holds.call {
                        combine(*operator, &self.decompose(a, opaque)?, &self.decompose(b, opaque)?)
                    } else {
                        None
                    }
                }
                _ => None,
            })
        })?;
        expr.map_or_else(|| opaque(self, term), Ok)
    }

    /// Splits a test. Its other parts are computed here.
    pub(crate) fn guard(&mut self, test: &Term) -> Result<Guard> {
        match self.conditions(test, true)? {
            Some(conditions) => Ok(Guard { conditions, rest: None }),
            None => match &test.kind {
                Kind::Binary(And, a, b) if !b.holds.effect => {
                    let (mut first, second) =
                        recurse(|| Ok::<_, Diagnostic>((self.guard(a)?, self.guard(b)?)))?;
                    first.conditions.extend(second.conditions);
                    first.rest = (first.rest.into_iter().chain(second.rest))
                        .reduce(|a, b| self.op(AndI::op_name(), &[a, b], Type::bool(), test.loc));
                    Ok(first)
                }
                _ => Ok(Guard { conditions: Vec::new(), rest: Some(self.value(test)?) }),
            },
        }
    }

    /// The conditions under which a test is `truth`, if it compares only indices and they must all hold.
    pub(super) fn conditions(&mut self, test: &Term, truth: bool) -> Result<Option<Vec<Cond>>> {
        if !is_conjunction(test, truth) {
            return Ok(None);
        }
        let (mut conditions, mut pending) = (Vec::new(), vec![(test, truth)]);
        while let Some((test, truth)) = pending.pop() {
            match &test.kind {
                Kind::Not(inner) => pending.push((inner, !truth)),
                Kind::Binary(And | Or, a, b) => pending.extend([(b, truth), (a, truth)]),
                Kind::Binary(operator, a, b) => {
                    let condition = compare(*operator, self.index(a)?, self.index(b)?);
                    conditions.push(if truth { condition } else { condition.negated() });
                }
                _ => conditions.extend((test.as_int() != Some(truth.into())).then(|| Cond::lt(0, 0))),
            }
        }
        Ok(Some(conditions))
    }
}

fn is_conjunction(test: &Term, truth: bool) -> bool {
    !test.holds.data
        && recurse(|| match &test.kind {
            Kind::Int(_) => true,
            Kind::Not(inner) => is_conjunction(inner, !truth),
            Kind::Binary(operator @ (And | Or), a, b) => {
                (*operator == And) == truth && is_conjunction(a, truth) && is_conjunction(b, truth)
            }
            Kind::Binary(operator, a, _) => operator.compares() && a.dtype.is_index(),
            _ => false,
        })
}

fn compare(operator: Operator, a: Expr, b: Expr) -> Cond {
    match operator {
        Lt => Cond::lt(a, b),
        Le => Cond::le(a, b),
        Gt => Cond::gt(a, b),
        Ge => Cond::ge(a, b),
        Eq => Cond::equal(a, b),
        _ => Cond::unequal(a, b),
    }
}

/// `None` if the result is no index expression, or too large a one.
fn combine(operator: Operator, a: &Expr, b: &Expr) -> Option<Expr> {
    let power =
        || b.as_constant().filter(|shift| (0..62).contains(shift)).map(|shift| Expr::from(1 << shift));
    let result = match operator {
        Add => a.checked_add(b)?,
        Sub => a.checked_add(&b.checked_mul(&(-1).into())?)?,
        Mul => a.checked_mul(b)?,
        FloorDiv => a.floor_div(b),
        FloorMod => a.modulo(b),
        Min => a.minimum(b),
        Max => a.maximum(b),
        ShiftLeft => a.checked_mul(&power()?)?,
        ShiftRight => a.floor_div(power()?),
        BitAnd => {
            a.modulo(b.as_constant()?.checked_add(1).filter(|&count| count > 0 && count.count_ones() == 1)?)
        }
        _ => return None,
    };
    (result.size(MAX_INDEX_ATOMS) < MAX_INDEX_ATOMS).then_some(result)
}

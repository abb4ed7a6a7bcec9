//! Operators: Python's on constants, and TVM's on terms.

use crate::dtype::DType;
use crate::limits::MAX_ELEMENTS;
use crate::object::{Item, Object};
use crate::operator::Operator::{self, *};
use crate::python::Expression;
use crate::read::Reader;
use crate::term::{Kind, Term};
use terrace_dialects::arith::NegF;
use terrace_ir::{Loc, Result, TypedOp, ensure, error};

impl Object {
    /// What Python makes of a constant as a test.
    pub(crate) fn truth(&self) -> Option<bool> {
        match self {
            Object::None => Some(false),
            Object::Text(text) => Some(!text.is_empty()),
            Object::List(all) => Some(!all.is_empty()),
            _ => self.as_float().map(|value| value != 0.0),
        }
    }

    fn as_int(&self) -> Option<i128> {
        match *self {
            Object::Bool(value) => Some(value.into()),
            Object::Int(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_float(&self) -> Option<f64> {
        if let Object::Float(value) = *self { Some(value) } else { self.as_int().map(|value| value as f64) }
    }
}

impl Reader<'_> {
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Expression,
        right: &Expression,
        loc: Loc,
    ) -> Result<Object> {
        let left = self.evaluate(left)?;
        if let (And | Or, Some(truth)) = (operator, left.object.truth()) {
            return Ok(if truth == (operator == Or) { left } else { self.evaluate(right)? }.object);
        }
        let result = apply(operator, &left, &self.evaluate(right)?, loc)?;
        if let Object::List(all) = &result {
            self.spend(all.len(), loc)?;
        }
        Ok(result)
    }
}

pub(super) fn apply(operator: Operator, a: &Item, b: &Item, loc: Loc) -> Result<Object> {
    let undefined = || error!(loc, "cannot compute `{operator}` of these constants");
    Ok(match (operator, &a.object, &b.object) {
        (Add, Object::List(a), Object::List(b)) => Object::list(a.iter().chain(b.iter()).cloned()),
        (Mul, Object::List(all), &Object::Int(times)) | (Mul, &Object::Int(times), Object::List(all)) => {
            let count = times.max(0).saturating_mul(all.len() as i128);
            ensure!(
                count <= MAX_ELEMENTS as i128,
                loc,
                "this list is past the limit of {MAX_ELEMENTS} elements"
            );
            Object::list(all.iter().cycle().take(count as usize).cloned())
        }
        (Add, Object::Text(a), Object::Text(b)) if a.len() + b.len() <= MAX_ELEMENTS => {
            Object::Text(format!("{a}{b}").into())
        }
        (Eq | Ne, Object::Text(a), Object::Text(b)) => Object::Bool(operator.holds(a, b)),
        (_, x, y) => match (x.as_int().zip(y.as_int()), x.as_float().zip(y.as_float())) {
            (Some((x, y)), _) if operator.compares() => Object::Bool(operator.holds(&x, &y)),
            (Some((x, y)), _) if operator != Div && (operator != Pow || y >= 0) => {
                Object::Int(operator.on_integers(x, y).ok_or_else(undefined)?)
            }
            (_, Some((x, y))) if operator.compares() => Object::Bool(operator.holds(&x, &y)),
            (_, Some((x, y))) => Object::Float(operator.on_floats(x, y).ok_or_else(undefined)?),
            _ => Object::Term(on_terms(operator, a, b, loc)?),
        },
    })
}

pub(super) fn on_terms(operator: Operator, a: &Item, b: &Item, loc: Loc) -> Result<Term> {
    let adopts = operator.compares() || operator.needs_integers();
    let [a, b] = operands(a, b, adopts)?;
    a.binary(operator, &b, loc)
}

/// Two items as terms. A Python number is an int32 or a float32, except that it `adopts` the type of
/// the other if it can. Either way a float is rounded only once, to the type that they meet in.
pub(super) fn operands(a: &Item, b: &Item, adopts: bool) -> Result<[Term; 2]> {
    let (x, y) = (a.term()?, b.term()?);
    let beside = |item: &Item, own: &Term, other: &Term| match item.object {
        Object::Int(_) if adopts && !other.dtype.is_bool() => item.term_of(other.dtype.with_lanes(1)).ok(),
        Object::Float(_) if other.dtype.is_float() && (adopts || other.dtype.bits() > own.dtype.bits()) => {
            item.term_of(other.dtype.with_lanes(1)).ok()
        }
        _ => None,
    };
    let are_constants = a.object.as_float().is_some() && b.object.as_float().is_some();
    if are_constants {
        return Ok([x, y]);
    }
    Ok([beside(a, &x, &y).unwrap_or_else(|| x.clone()), beside(b, &y, &x).unwrap_or(y)])
}

pub(super) fn choice(test: &Item, then: &Item, otherwise: &Item, is_lazy: bool, loc: Loc) -> Result<Term> {
    let [then, otherwise] = operands(then, otherwise, false)?;
    test.term()?.choice(&then, &otherwise, is_lazy, loc)
}

pub(super) fn negative(item: &Item, loc: Loc) -> Result<Object> {
    if item.object.as_float().is_some() {
        return apply(Mul, item, &Object::Int(-1).at(loc), loc);
    }
    let term = item.term()?;
    Ok(Object::Term(match term.kind {
        Kind::Float(value) => Term::leaf(Kind::Float(-value), term.dtype, loc),
        _ if term.dtype.is_float() => {
            Term::new(Kind::Op(NegF::op_name(), vec![term.clone()]), term.dtype, loc)?
        }
        _ => Term::number(0, term.dtype.with_lanes(1), loc).binary(Sub, &term, loc)?,
    }))
}

pub(super) fn not(item: &Item, loc: Loc) -> Result<Object> {
    match item.object.truth() {
        Some(truth) => Ok(Object::Bool(!truth)),
        None => Term::new(Kind::Not(item.term()?.cast(DType::BOOL)?), DType::BOOL, loc).map(Object::Term),
    }
}

pub(super) fn inverted(item: &Item, loc: Loc) -> Result<Object> {
    if let Some(value) = item.object.as_int() {
        return Ok(Object::Int(!value));
    }
    let term = item.integer()?;
    Term::new(Kind::Not(term.clone()), term.dtype, loc).map(Object::Term)
}

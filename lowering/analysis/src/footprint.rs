//! The box of elements that accesses may touch while some variables run through their ranges.

use crate::{Access, Facts, variable_range};
use terrace_dialects::Shaped;
use terrace_ir::{Atom, Block, Body, Cond, Expr, Relation, Value};

/// Inclusive bounds on one index, in terms of what stays fixed.
#[derive(Clone, Debug)]
pub struct Span {
    /// A lower bound.
    pub first: Expr,
    /// An upper bound, usually a constant distance from `first`.
    pub last: Expr,
    /// Further lower bounds, from guards.
    pub floors: Vec<Expr>,
    /// Further upper bounds, from guards.
    pub ceilings: Vec<Expr>,
}

impl Span {
    /// From 0 up to an extent.
    pub fn whole(extent: &Expr) -> Span {
        Span::between(0.into(), extent - 1)
    }

    /// With no further bounds.
    pub fn between(first: Expr, last: Expr) -> Span {
        Span { first, last, floors: Vec::new(), ceilings: Vec::new() }
    }

    /// The same bounds, moved.
    pub fn shifted(&self, by: &Expr) -> Span {
        let all = |bounds: &[Expr]| bounds.iter().map(|bound| bound + by).collect();
        let (floors, ceilings) = (all(&self.floors), all(&self.ceilings));
        Span { first: &self.first + by, last: &self.last + by, floors, ceilings }
    }

    /// The conditions for an index to lie within all its bounds.
    pub fn contains(&self, index: &Expr) -> Vec<Cond> {
        let above = [&self.first].into_iter().chain(&self.floors).map(|floor| Cond::ge(index, floor));
        above
            .chain([&self.last].into_iter().chain(&self.ceilings).map(|ceiling| Cond::le(index, ceiling)))
            .collect()
    }

    /// A [fixed bound](Facts::fixed_bound) on its number of elements.
    pub fn size(&self, facts: &Facts) -> Option<Expr> {
        facts.fixed_bound(&facts.simplify(&(&self.last - &self.first + 1)))
    }

    /// Bounds that hold for both.
    pub fn hull(self, other: Span, facts: &Facts) -> Span {
        let shared = |mine: &[Expr], theirs: &[Expr], pick: fn(i64, i64) -> i64| -> Vec<Expr> {
            let pairs = itertools::iproduct!(mine, theirs).filter(|(a, b)| a.terms() == b.terms());
            pairs.map(|(a, b)| a - a.constant_term() + pick(a.constant_term(), b.constant_term())).collect()
        };
        Span {
            first: facts.simplify(&self.first.minimum(other.first)),
            last: facts.simplify(&self.last.maximum(other.last)),
            floors: shared(&self.floors, &other.floors, i64::min),
            ceilings: shared(&self.ceilings, &other.ceilings, i64::max),
        }
    }
}

/// Bounds expressions over the variables that `range` has an answer for.
struct Bounder<'a> {
    facts: &'a Facts,
    varies: &'a dyn Fn(Value) -> bool,
    range: &'a dyn Fn(Value) -> Option<(Expr, Expr)>,
}

impl Bounder<'_> {
    fn is_fixed(&self, atom: &Atom) -> bool {
        !atom.any(&mut |inner| matches!(inner, Atom::Var(value) if (self.varies)(*value)))
    }

    fn bound(&self, expr: &Expr, upper: bool) -> Option<Expr> {
        let (moving, mut total) = expr.partition(|atoms, _| !atoms.iter().all(|atom| self.is_fixed(atom)));
        let mut slopes: Vec<(&Atom, Expr)> = Vec::new();
        for (atoms, coefficient) in moving.terms() {
            let (fixed, varying): (Vec<_>, Vec<_>) = atoms.iter().partition(|atom| self.is_fixed(atom));
            let [atom] = varying[..] else { return None };
            let slope = fixed.into_iter().cloned().product::<Expr>() * *coefficient;
            match slopes.iter_mut().find(|(other, _)| *other == atom) {
                Some((_, sum)) => *sum = &*sum + slope,
                None => slopes.push((atom, slope)),
            }
        }
        for (atom, slope) in slopes {
            let rises = self.facts.proves(&Cond::ge(&slope, 0));
            if !rises && !self.facts.proves(&Cond::le(&slope, 0)) {
                return None;
            }
            total = total + self.bound_atom(atom, upper == rises)? * slope;
        }
        Some(total)
    }

    fn bound_atom(&self, atom: &Atom, upper: bool) -> Option<Expr> {
        let is_positive = |divisor: &Expr| {
            divisor.vars().into_iter().all(|value| !(self.varies)(value))
                && self.facts.proves(&Cond::gt(divisor, 0))
        };
        match atom {
            Atom::Extent(_) => None,
            Atom::Var(value) => {
                let (first, end) = (self.range)(*value)?;
                self.bound(&if upper { end - 1 } else { first }, upper)
            }
            Atom::FloorDiv(a, b) if is_positive(b) => Some(self.bound(a, upper)?.floor_div(b)),
            Atom::Mod(a, b) if is_positive(b) => Some(match self.bound(a, false).zip(self.bound(a, true)) {
                Some((low, high)) if self.facts.proves(&Cond::equal(low.floor_div(b), high.floor_div(b))) => {
                    low.modulo(b) + if upper { high - &low } else { 0.into() }
                }
                _ if upper => b - 1,
                _ => 0.into(),
            }),
            Atom::FloorDiv(..) | Atom::Mod(..) => None,
            Atom::Min(a, b) | Atom::Max(a, b) => {
                let is_min = matches!(atom, Atom::Min(..));
                match (self.bound(a, upper), self.bound(b, upper)) {
                    (Some(a), Some(b)) => Some(if is_min { a.minimum(b) } else { a.maximum(b) }),
                    (a, b) => a.or(b).filter(|_| is_min == upper),
                }
            }
        }
    }

    /// Where `guard >= 0`, `index - guard <= index <= index + guard`. That is news if the guard
    /// cancels some of what varies in the index.
    fn guard_bounds(&self, index: &Expr, guards: &[Cond], upper: bool) -> Vec<Expr> {
        let moving = |expr: &Expr| expr.partition(|atoms, _| !atoms.iter().all(|atom| self.is_fixed(atom))).0;
        let own = moving(index);
        let bound = |guard: &Cond| {
            let (atoms, step) = moving(&guard.expr).terms().first()?.clone();
            let (_, coefficient) = own.terms().iter().find(|(other, _)| *other == atoms)?;
            let factor = -coefficient / step;
            let shifted = index + &guard.expr * factor;
            let cancels =
                moving(&shifted).terms().len() + moving(&guard.expr).terms().len() == own.terms().len();
            (cancels && (factor > 0) == upper).then(|| self.bound(&shifted, upper))?
        };
        guards.iter().filter(|guard| guard.relation == Relation::NonNegative).filter_map(bound).collect()
    }

    fn side(&self, index: &Expr, guards: &[Cond], upper: bool) -> Option<(Expr, Vec<Expr>)> {
        let is_tighter =
            |a: &Expr, b: &Expr| self.facts.proves(&if upper { Cond::le(a, b) } else { Cond::ge(a, b) });
        let mut candidates =
            self.bound(index, upper).into_iter().chain(self.guard_bounds(index, guards, upper));
        let (mut main, mut further) = (self.facts.simplify(&candidates.next()?), Vec::new());
        for candidate in candidates.map(|candidate| self.facts.simplify(&candidate)) {
            if candidate == main || further.contains(&candidate) || is_tighter(&main, &candidate) {
            } else if candidate.vars() == main.vars() && is_tighter(&candidate, &main) {
                main = candidate;
            } else {
                further.push(candidate);
            }
        }
        Some((main, further))
    }

    fn span(&self, index: &Expr, guards: &[Cond]) -> Option<Span> {
        let ((first, floors), (last, ceilings)) =
            (self.side(index, guards, false)?, self.side(index, guards, true)?);
        Some(Span { first, last, floors, ceilings })
    }
}

/// Bounds on an expression of variables that each run from 0 up to an extent.
pub fn span_of(index: &Expr, variables: &[(Value, Expr)], facts: &Facts) -> Option<Span> {
    let range =
        |value| variables.iter().find(|(other, _)| *other == value).map(|(_, end)| (0.into(), end.clone()));
    Bounder { facts, varies: &|value| range(value).is_some(), range: &range }.span(index, &[])
}

/// For each axis of one buffer, bounds on what the accesses touch in one execution of `scope`, in
/// terms of the values that are fixed on entry to it. They may reach outside the buffer.
pub fn footprint(ir: &Body, buffer: Value, accesses: &[Access], scope: Block) -> Vec<Span> {
    let facts = Facts::within(ir, scope);
    let varies = |value: Value| {
        let is_inside = |op| ir.ancestor_in(scope, op).is_some();
        ir.defining_op(value).or(ir.binding_op(value)).is_some_and(is_inside)
    };
    let bounder = Bounder { facts: &facts, varies: &varies, range: &|value| variable_range(ir, value) };
    let sites: Vec<_> = accesses.iter().map(|access| Facts::at(ir, access.op).with(&access.guard)).collect();
    let shape = Shaped::of(ir.ty(buffer)).map_or_else(Vec::new, |shaped| shaped.shape);
    let along = |axis: usize| {
        let spans = accesses.iter().zip(&sites).map(|(access, site)| {
            let index = &access.indices.as_ref().filter(|_| access.buffer == Some(buffer))?[axis];
            let mut span = bounder.span(&site.simplify(index), site.conditions())?;
            let reach = access.reach(axis);
            span.ceilings.iter_mut().chain([&mut span.last]).for_each(|bound| *bound = &*bound + reach);
            Some(span)
        });
        spans.reduce(|a, b| Some(a?.hull(b?, &facts)))?
    };
    (0..shape.len()).map(|axis| along(axis).unwrap_or_else(|| Span::whole(&shape[axis]))).collect()
}

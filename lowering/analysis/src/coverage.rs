//! The exact set of points at which a block runs, found by undoing the splits and fusions of its
//! loops.

use crate::Facts;
use terrace_dialects::tir;
use terrace_ir::{Atom, Body, Cond, Expr, Monomial, Relation, Value};

/// The points of a block's axes that a nest of loops runs, each exactly once.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// The first value of each axis, and its number of values.
    pub ranges: Vec<(Expr, Expr)>,
    /// Further conditions, on the block's own variables and on what is outside the nest.
    pub guard: Vec<Cond>,
}

impl Coverage {
    /// The conditions for `point` to be one of the points of the block that has these variables.
    pub fn contains(&self, variables: &[Value], point: &[Expr]) -> Vec<Cond> {
        let at_point =
            |expr: &Expr| expr.substitute(|v| Some(point[variables.iter().position(|&o| o == v)?].clone()));
        let ranges = self.ranges.iter().zip(point);
        let inside =
            ranges.flat_map(|((first, count), at)| [Cond::ge(at, first), Cond::lt(at, first + count)]);
        inside.chain(self.guard.iter().map(|cond| cond.map(at_point))).collect()
    }
}

/// `(quotient, rest)` with `dividend = quotient * divisor + rest`, by long division of polynomials.
pub(crate) fn exact_quotient(dividend: &Expr, divisor: &Expr) -> (Expr, Expr) {
    let by_degree = |term: &&(Monomial, i64)| (term.0.len(), term.0.clone());
    let Some((lead, lead_coefficient)) = divisor.terms().iter().max_by_key(by_degree) else {
        return match divisor.constant_term() {
            positive @ 1.. => dividend.split_multiples(positive),
            _ => (0.into(), dividend.clone()),
        };
    };
    let factor = |(atoms, coefficient): &(Monomial, i64)| {
        let mut rest = atoms.clone();
        for atom in lead {
            rest.remove(rest.iter().position(|other| other == atom)?);
        }
        (coefficient.checked_rem(*lead_coefficient)? == 0)
            .then(|| Expr::from_terms([(rest, coefficient / lead_coefficient)], 0))
    };
    let (mut quotient, mut rest) = (Expr::from(0), dividend.clone());
    while let Some(step) =
        rest.terms().iter().filter(|term| factor(term).is_some()).max_by_key(by_degree).and_then(factor)
    {
        (quotient, rest) = (quotient + &step, rest - step * divisor);
    }
    (quotient, rest)
}

/// Variables that each run from 0 up to a count, and what is made of them.
#[derive(Clone)]
struct Nest {
    facts: Facts,
    variables: Vec<(Value, Expr)>,
    bindings: Vec<Expr>,
    guard: Vec<Cond>,
    /// The variables of the reduce axes, if there is an init. A condition that uses one does not
    /// hold the init back, so it must go on using one.
    reduced: Vec<Value>,
    next_fresh: usize,
}

/// The points at which `block` runs in one execution of `loops`, which lead down to it. `None` if
/// they do not form a box with conditions, or if one of them may run twice.
pub fn coverage(ir: &Body, block: tir::Block, loops: &[tir::For]) -> Option<Coverage> {
    let top = loops.first().map_or(block.op(), |each| each.op());
    let bindings = block.axes(ir).into_iter().map(|axis| axis.binding).collect();
    let facts = Facts::at(ir, top);
    let mut nest = Nest {
        facts,
        variables: Vec::new(),
        bindings,
        guard: block.guard(ir),
        reduced: block.init(ir).iter().flat_map(|_| block.reduce(ir)).flat_map(|at| at.vars()).collect(),
        next_fresh: ir.value_capacity(),
    };
    let is_inside = |expr: &Expr| expr.vars().into_iter().any(|value| ir.is_defined_inside(value, top));
    for each in loops.iter().rev() {
        let (variable, count) = (each.variable(ir), each.extent(ir));
        if is_inside(&count) {
            return None;
        }
        nest.substitute(variable, &(each.lower(ir) + variable));
        nest.variables.push((variable, count));
    }
    while nest.drop_unit() || nest.tighten() || nest.unsplit() || nest.unfuse() {}
    let coverage = nest.read_off(block.variables(ir))?;
    let mut used =
        coverage.ranges.iter().map(|(first, _)| first).chain(coverage.guard.iter().map(|cond| &cond.expr));
    let is_foreign = |value: Value| !block.variables(ir).contains(&value) && ir.is_defined_inside(value, top);
    used.all(|expr| !expr.vars().into_iter().any(is_foreign)).then_some(coverage)
}

impl Nest {
    fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.bindings.iter().chain(self.guard.iter().map(|cond| &cond.expr))
    }

    fn map(&mut self, rewrite: impl Fn(&Expr) -> Expr) {
        self.bindings.iter_mut().for_each(|binding| *binding = rewrite(binding));
        self.guard.iter_mut().for_each(|cond| *cond = cond.map(&rewrite));
    }

    fn substitute(&mut self, variable: Value, value: &Expr) {
        self.map(|expr| expr.with(variable, value));
    }

    fn varies(&self, expr: &Expr) -> bool {
        self.variables.iter().any(|&(variable, _)| expr.uses(variable))
    }

    fn ranged_facts(&self) -> Facts {
        let ranges = self
            .variables
            .iter()
            .flat_map(|(variable, count)| [Cond::ge(*variable, 0), Cond::lt(*variable, count)]);
        self.facts.with(&ranges.collect::<Vec<_>>())
    }

    fn drop_unit(&mut self) -> bool {
        let is_unused = |variable: Value| !self.bindings.iter().any(|binding| binding.uses(variable));
        let is_unit = |(variable, count): &(Value, Expr)| {
            let is_needed =
                self.reduced.contains(variable) && self.guard.iter().any(|cond| cond.expr.uses(*variable));
            (count.is(1) && !is_needed) || (is_unused(*variable) && self.facts.proves(&Cond::le(count, 1)))
        };
        let Some(position) = self.variables.iter().position(is_unit) else { return false };
        let (variable, count) = self.variables.remove(position);
        self.substitute(variable, &0.into());
        self.guard.extend((!count.is(1)).then(|| Cond::gt(count, 0)));
        true
    }

    /// Turns a condition that bounds one variable into its range.
    fn tighten(&mut self) -> bool {
        for (at, position) in itertools::iproduct!(0..self.guard.len(), 0..self.variables.len()) {
            let (variable, count) = self.variables[position].clone();
            let Some((slope, rest)) = self.guard[at].expr.linear_in(variable) else { continue };
            let Some(slope) = slope.as_constant().filter(|&slope| slope != 0) else { continue };
            if self.guard[at].relation != Relation::NonNegative || self.varies(&rest) {
                continue;
            }
            self.guard.remove(at);
            let limit = rest.floor_div(slope.abs());
            self.variables[position].1 = if slope < 0 {
                self.facts.simplify(&count.minimum(limit + 1))
            } else {
                let skipped = self.facts.simplify(&(-limit).maximum(0));
                self.substitute(variable, &(&skipped + variable));
                count - skipped
            };
            return true;
        }
        false
    }

    /// Joins two variables that occur only as `outer * count + inner`.
    fn unsplit(&mut self) -> bool {
        for (outer, inner) in itertools::iproduct!(0..self.variables.len(), 0..self.variables.len()) {
            let [(high, outer_count), (low, count)] = [outer, inner].map(|at| self.variables[at].clone());
            if outer == inner || !self.exprs().any(|expr| expr.uses(high) && expr.uses(low)) {
                continue;
            }
            let joined = Expr::from(low) - &count * high;
            let cannot_both_be_negative =
                || [&count, &outer_count].iter().any(|c| self.facts.proves(&Cond::ge(*c, 0)));
            if self.exprs().all(|expr| !expr.with(low, &joined).uses(high)) && cannot_both_be_negative() {
                self.substitute(low, &joined);
                self.variables[inner].1 = count * outer_count;
                self.variables.remove(outer);
                return true;
            }
        }
        false
    }

    /// Parts a variable into its quotient and remainder by a divisor of its count.
    fn unfuse(&mut self) -> bool {
        let mut divisions = Vec::new();
        for expr in self.exprs() {
            expr.for_each_atom(|atom| {
                if let Atom::FloorDiv(a, b) | Atom::Mod(a, b) = atom {
                    divisions.extend(
                        a.as_var()
                            .filter(|_| !self.varies(b))
                            .map(|fused| (b.as_constant(), fused, b.clone())),
                    );
                }
            });
        }
        divisions.sort();
        for (_, fused, divisor) in divisions {
            let Some(position) = self.variables.iter().position(|&(variable, _)| variable == fused) else {
                continue;
            };
            let (outer_count, rest) = exact_quotient(&self.variables[position].1, &divisor);
            if !rest.is(0) || !self.facts.proves(&Cond::ge(&divisor, 0)) {
                continue;
            }
            let (mut parted, low) = (self.clone(), Value::from_index(self.next_fresh));
            parted.next_fresh += 1;
            parted.reduced.extend(self.reduced.contains(&fused).then_some(low));
            parted.variables[position].1 = outer_count;
            parted.variables.push((low, divisor.clone()));
            parted.substitute(fused, &(divisor * fused + low));
            let facts = parted.ranged_facts();
            parted.map(|expr| facts.simplify(expr));
            if parted.divisions() < self.divisions() {
                *self = parted;
                return true;
            }
        }
        false
    }

    fn divisions(&self) -> usize {
        let mut count = 0;
        self.exprs()
            .for_each(|expr| expr.for_each_atom(|atom| count += usize::from(atom.operands().is_some())));
        count
    }

    /// Succeeds if each variable is now one axis.
    fn read_off(mut self, axes: &[Value]) -> Option<Coverage> {
        let facts = self.ranged_facts();
        self.map(|expr| facts.simplify(expr));
        let mut ranges = Vec::new();
        for (position, &axis) in axes.iter().enumerate() {
            let binding = self.bindings[position].clone();
            let Some(at) = self.variables.iter().position(|&(variable, _)| binding.uses(variable)) else {
                if axes.iter().any(|&earlier| binding.uses(earlier)) {
                    return None;
                }
                ranges.push((binding, 1.into()));
                continue;
            };
            let (variable, count) = self.variables.remove(at);
            let (slope, rest) = binding.linear_in(variable)?;
            if !(slope.is(1) || slope.is(-1))
                || self.varies(&rest)
                || axes.iter().any(|&earlier| rest.uses(earlier))
            {
                return None;
            }
            self.substitute(variable, &((Expr::from(axis) - &rest) * &slope));
            ranges.push((if slope.is(1) { rest } else { rest - &count + 1 }, count));
        }
        self.guard.retain(|cond| cond.as_constant() != Some(true));
        self.variables.is_empty().then_some(Coverage { ranges, guard: self.guard })
    }
}

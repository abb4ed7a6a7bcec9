//! The one dependence query: may two accesses touch the same element, in instances that are
//! related in a given way?

use crate::check::exact_domain;
use crate::{Access, Facts, accesses, origin, own_nest, resolve, solver};
use terrace_dialects::tir;
use terrace_ir::{Atom, Body, Cond, Diagnostic, Expr, Loc, Op, Value};

/// Two accesses to one storage, of which at least one writes, with the conditions under which an
/// instance of each touches the same element.
pub struct Conflict<'a> {
    ir: &'a Body,
    /// The one whose instance is written with the plain variables.
    pub first: &'a Access,
    /// The one whose instance is written with [`Conflict::in_second`].
    pub second: &'a Access,
    scope: Op,
    conds: Vec<Cond>,
}

/// The conflicts between each of `firsts` and each of `seconds`. Both instances lie in one
/// execution of `scope`: they share the values defined outside it.
pub fn conflicts<'a>(
    ir: &'a Body,
    firsts: &'a [Access],
    seconds: &'a [Access],
    scope: Op,
) -> impl Iterator<Item = Conflict<'a>> {
    itertools::iproduct!(firsts, seconds)
        .filter(|(first, second)| (first.writes || second.writes) && first.storage(ir) == second.storage(ir))
        .map(move |(first, second)| Conflict::new(ir, first, second, scope))
}

/// Whether one iteration of the loop may write what another reads or writes.
pub fn carries_conflict(ir: &Body, each: tir::For) -> bool {
    carried(ir, each, &accesses(ir, each.op()), |_| false).next().is_some()
}

/// Reports the first conflict between two iterations of the loop that is not excused.
pub(crate) fn carried_among<T>(
    ir: &Body,
    each: tir::For,
    all: Vec<Access>,
    is_excused: impl Fn(&Conflict<'_>) -> bool,
    report: impl FnOnce(Conflict<'_>) -> T,
) -> Option<T> {
    carried(ir, each, &all, is_excused).next().map(report)
}

/// The conflicts among these accesses that two iterations of the loop may have, and that are not excused.
pub(crate) fn carried<'a>(
    ir: &'a Body,
    each: tir::For,
    all: &'a [Access],
    is_excused: impl Fn(&Conflict<'_>) -> bool,
) -> impl Iterator<Item = Conflict<'a>> {
    let variable = Expr::from(each.variable(ir));
    let [lower, upper] = [each.lower(ir), each.upper(ir)].map(|bound| resolve(ir, &bound));
    let outlives = move |access: &&Access| {
        access.storage(ir).is_none_or(|storage| !ir.is_defined_inside(storage, each.op()))
    };
    let found = all
        .iter()
        .filter(outlives)
        .flat_map(move |first| conflicts(ir, std::slice::from_ref(first), all, each.op()));
    found.filter(move |both| {
        // An init runs ahead of its reduce loops, so its own facts may not bound the variable.
        let later = both.in_second(&variable);
        let in_order = [Cond::le(&lower, &variable), Cond::lt(&variable, &later), Cond::lt(&later, &upper)];
        !is_excused(both) && both.is_possible(&in_order)
    })
}

impl<'a> Conflict<'a> {
    fn new(ir: &'a Body, first: &'a Access, second: &'a Access, scope: Op) -> Conflict<'a> {
        let mut both = Conflict { ir, first, second, scope, conds: Vec::new() };
        let mut conds = Facts::at(ir, first.op).with(&first.guard).conditions().to_vec();
        for cond in Facts::at(ir, second.op).with(&second.guard).conditions() {
            let cond = cond.map(|expr| both.in_second(expr));
            if !conds.contains(&cond) {
                conds.push(cond);
            }
        }
        conds.extend(both.same_element());
        if let Some(block) = both.common_block().filter(|block| block.assume_independent(ir))
            && ir.contains(own_nest(ir, block).0, scope)
        {
            let spatial = block.spatial(ir).into_iter().map(|binding| resolve(ir, &binding));
            conds.extend(spatial.map(|binding| Cond::equal(both.in_second(&binding), binding)));
        }
        both.conds = conds;
        both
    }

    /// The conditions for the two instances to touch one element.
    fn same_element(&self) -> Vec<Cond> {
        let (ir, first, second) = (self.ir, self.first, self.second);
        let (Some(buffer), Some(left), Some(right)) = (first.buffer, &first.indices, &second.indices) else {
            return Vec::new();
        };
        let meet = |left: &Expr, right: &Expr, is_along_lanes: bool| {
            let right = self.in_second(right);
            if is_along_lanes && first.lanes.max(second.lanes) > 1 {
                vec![Cond::lt(left, &right + second.lanes), Cond::lt(&right, left + first.lanes)]
            } else {
                vec![Cond::equal(left, right)]
            }
        };
        // Subscripts compare only within one window, and a view may move from one instance to the next.
        let start = origin(ir, buffer);
        if first.buffer == second.buffer && self.in_second(&start) == start {
            let axes = left.iter().zip(right).enumerate();
            return axes.flat_map(|(axis, (a, b))| meet(a, b, axis + 1 == left.len())).collect();
        }
        let Some(((left, own), (right, other))) = first.place_in_storage(ir).zip(second.place_in_storage(ir))
        else {
            return Vec::new();
        };
        let other = other.iter().map(|cond| cond.map(|expr| self.in_second(expr)));
        meet(&left, &right, true).into_iter().chain(own).chain(other).collect()
    }

    /// The block that holds both accesses directly, if one does.
    pub fn common_block(&self) -> Option<tir::Block> {
        self.first.block(self.ir).filter(|&block| self.second.block(self.ir) == Some(block))
    }

    /// A resolved expression, as the second instance sees it.
    pub fn in_second(&self, expr: &Expr) -> Expr {
        let ir = self.ir;
        // Storage is fresh each time it is made, so a conflict lies within one such time.
        let made = self.first.storage(ir).and_then(|storage| ir.defined_by::<tir::Alloc>(storage));
        let scope =
            made.and_then(|alloc| ir.parent(alloc.op())).filter(|&holder| ir.contains(self.scope, holder));
        let varies = |value: Value| match scope {
            Some(holder) => {
                ir.is_defined_inside(value, holder)
                    && ir.defining_block(value) != made.and_then(|a| ir.block_of(a.op()))
            }
            None => ir.is_defined_inside(value, self.scope),
        };
        expr.substitute(|value| {
            varies(value).then(|| Value::from_index(ir.value_capacity() + value.index()).into())
        })
    }

    /// Whether instances that satisfy `relation` may touch the same element.
    pub fn is_possible(&self, relation: &[Cond]) -> bool {
        relation.iter().all(|cond| cond.as_constant() != Some(false))
            && solver::is_possible(relation.iter().chain(&self.conds))
    }

    /// Whether they may where a resolved expression is less in the first instance than in the second.
    pub fn is_possible_along(&self, expr: &Expr) -> bool {
        self.is_possible(&[Cond::lt(expr, self.in_second(expr))])
    }

    /// Whether a search finds instances that satisfy `relation` and touch the same element, whatever the
    /// data. Unlike [`Conflict::is_possible`], this errs towards no.
    pub fn is_certain(&self, relation: &[Cond]) -> bool {
        let ir = self.ir;
        let is_counter = |value: Value| {
            tir::For::of_variable(ir, Value::from_index(value.index() % ir.value_capacity())).is_some()
        };
        let is_exact = |access: &Access| access.indices.is_some() && exact_domain(ir, access).is_some();
        // Subscripts such as `i * n` meet where `n` is 0, which proves nothing.
        let subscripts = self.first.indices.iter().chain(&self.second.indices).flatten();
        let not_empty = subscripts.flat_map(Expr::extents).map(|name| Cond::ge(Expr::extent(name), 1));
        let conds: Vec<_> = not_empty.chain([relation, &self.conds].concat()).collect();
        is_exact(self.first)
            && is_exact(self.second)
            && conds.iter().flat_map(|cond| cond.expr.vars()).all(is_counter)
            && has_solution(conds)
    }

    /// The conditions for the two instances to agree on all of `loops`.
    pub fn same_iteration(&self, loops: &[tir::For]) -> Vec<Cond> {
        let variables = loops.iter().map(|each| Expr::from(each.variable(self.ir)));
        variables.map(|variable| Cond::equal(self.in_second(&variable), variable)).collect()
    }

    /// Each way in which the first instance can come in an earlier iteration of a nest of `loops`.
    pub fn earlier_iteration(&self, loops: &[tir::For]) -> Vec<Vec<Cond>> {
        let way = |depth: usize| {
            let variable = Expr::from(loops[depth].variable(self.ir));
            [self.same_iteration(&loops[..depth]), vec![Cond::lt(&variable, self.in_second(&variable))]]
                .concat()
        };
        (0..loops.len()).map(way).collect()
    }

    /// Whether the first instance may run before the second, where it runs at `first_at` and the
    /// second at `second_at`: each access's own op, or one that holds it.
    pub fn may_precede(&self, first_at: Op, second_at: Op) -> bool {
        let ir = self.ir;
        let shared = ir.ancestors(first_at).filter(|&op| op != second_at && ir.contains(op, second_at));
        let mut shared: Vec<_> = shared.take_while(|&op| ir.contains(self.scope, op)).collect();
        shared.reverse();
        let loops: Vec<_> = shared.iter().filter_map(|&op| ir.cast::<tir::For>(op)).collect();
        let mut ways = self.earlier_iteration(&loops);
        let repeats = shared.iter().any(|&op| ir.is::<tir::While>(op));
        if earlier_statement(ir, first_at, second_at).is_some() {
            ways.push(self.same_iteration(&loops));
        }
        if repeats { self.is_possible(&[]) } else { ways.iter().any(|way| self.is_possible(way)) }
    }

    /// An error that shows both accesses.
    pub fn refuse(&self, loc: Loc, message: &str) -> Diagnostic {
        let ir = self.ir;
        let (first, second) = (self.first.describe(ir), self.second.describe(ir));
        if self.first.op == self.second.op {
            return Diagnostic::error(loc, message)
                .with_note(ir.loc(self.first.op), format!("{first}, in both"));
        }
        Diagnostic::error(loc, message)
            .with_note(ir.loc(self.first.op), first)
            .with_note(ir.loc(self.second.op), second)
    }
}

/// Fixes one unknown after another at about the least value that the solver allows.
fn has_solution(mut conds: Vec<Cond>) -> bool {
    const TRIES: i64 = 16;
    while solver::is_possible(&conds) {
        let mut unknown = None;
        for cond in &conds {
            cond.expr.for_each_atom(|atom| {
                unknown = unknown.take().or(atom.operands().is_none().then(|| atom.clone()))
            });
        }
        let Some(unknown) = unknown else { return conds.iter().all(|cond| cond.as_constant() == Some(true)) };
        let range = conds.iter().cloned().collect::<Facts>().range(&unknown.clone().into());
        let fixed = |step: i64| -> Vec<Cond> {
            let value = &mut |atom: &Atom| {
                (*atom == unknown).then(|| range.min.unwrap_or(0).saturating_add(step).into())
            };
            conds.iter().map(|cond| cond.map(|expr| expr.replace_atoms(value))).collect()
        };
        let Some(narrowed) = (0..TRIES).map(fixed).find(|conds| solver::is_possible(conds)) else {
            return false;
        };
        conds = narrowed;
    }
    false
}

/// The statement that holds `op`, if it comes before one in the same block that holds `later`.
pub fn earlier_statement(ir: &Body, op: Op, later: Op) -> Option<Op> {
    let beside = |op: Op| Some((op, ir.ancestor_in(ir.block_of(op)?, later)?));
    let (own, other) = std::iter::once(op).chain(ir.ancestors(op)).find_map(beside)?;
    ir.is_before(own, other).then_some(own)
}

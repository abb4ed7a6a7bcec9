//! Which elements an access visits, and in what order.

use super::statement_of;
use crate::nest::is_repeated;
use itertools::Itertools;
use terrace::{Body, Cond, Expr, Loc, Op, Result, Value, error};
use terrace_analysis::{Access, Facts, accesses, coverage};
use terrace_dialects::tir::{self, Block, For};
use terrace_dialects::{Shaped, hls};

/// Other orders of axes than the buffer's own are tried up to this rank.
const MAX_PERMUTED_RANK: usize = 4;

/// A load or store under nothing but loops and blocks, so that the indices say when it runs.
pub(super) struct Visit<'a> {
    ir: &'a Body,
    access: Access,
    indices: Vec<Expr>,
    /// Outermost first.
    loops: Vec<For>,
    /// What holds outside its nest.
    outside: Facts,
    /// Exactly when it runs.
    domain: Facts,
}

impl<'a> Visit<'a> {
    /// One run of the statement that holds `op`.
    pub(super) fn of(ir: &'a Body, op: Op) -> Option<Visit<'a>> {
        (ir.is::<tir::Load>(op) || ir.is::<tir::Store>(op)).then_some(())?;
        let (top, access) = (statement_of(ir, op), accesses(ir, op).pop()?);
        let around = ir.ancestors(op).take_while(|&outer| ir.contains(top, outer)).collect_vec();
        let is_alone = ir.enclosing::<hls::Stage>(top).is_none_or(|stage| stage.count(ir) == 1);
        (is_alone && around.iter().all(|&outer| ir.is::<For>(outer) || ir.is::<Block>(outer)))
            .then_some(())?;
        let loops: Vec<For> = around.iter().rev().filter_map(|&outer| ir.cast(outer)).collect();
        let (indices, domain) = (access.indices.clone()?, Facts::at(ir, op).with(&access.guard));
        let is_known =
            |value: Value| !ir.is_defined_inside(value, top) || For::of_variable(ir, value).is_some();
        let exprs = indices.iter().chain(domain.conditions().iter().map(|cond| &cond.expr));
        exprs.flat_map(Expr::vars).all(is_known).then_some(())?;
        Some(Visit { ir, access, indices, loops, outside: Facts::at(ir, top), domain })
    }

    /// A value that stands for something the function does not have.
    fn unknown(&self, number: usize) -> Expr {
        Value::from_index(self.ir.value_capacity() + number).into()
    }

    /// Any element of the buffer.
    fn element(&self) -> Vec<Expr> {
        (0..self.indices.len()).map(|axis| self.unknown(axis)).collect()
    }

    /// The conditions under which it visits [`Visit::element`], if it visits none twice.
    fn elements(&self) -> Option<Vec<Cond>> {
        let (ir, op) = (self.ir, self.access.op);
        let block: Block = ir.cast(ir.parent(op)?)?;
        ir.enclosing::<Block>(block.op()).is_none().then_some(())?;
        let (variables, points) = (block.variables(ir), coverage(ir, block, &self.loops)?);
        let (mut point, mut conds) = (vec![None; variables.len()], Vec::new());
        for (index, at) in ir.index_field(op, "indices").into_iter().zip(self.element()) {
            match index.vars()[..] {
                [] => conds.push(Cond::equal(at, index)),
                [variable] => {
                    let (slope, offset) = index.linear_in(variable)?;
                    let known = &mut point[variables.iter().position(|&other| other == variable)?];
                    (slope.is(1) && known.is_none()).then_some(())?;
                    *known = Some(at - offset);
                }
                _ => return None,
            }
        }
        let point = point.into_iter().zip(&points.ranges);
        let point: Vec<Expr> = point
            .map(|(at, (first, count))| at.or_else(|| count.is(1).then(|| first.clone())))
            .collect::<Option<_>>()?;
        let at_point =
            |value: Value| Some(point[variables.iter().position(|&other| other == value)?].clone());
        for cond in ir.cast::<tir::Load>(op).map(|load| load.guard(ir)).unwrap_or_default() {
            cond.expr.vars().iter().all(|value| variables.contains(value)).then_some(())?;
            conds.push(cond.map(|expr| expr.substitute(at_point)));
        }
        conds.extend(points.contains(variables, &point));
        Some(conds)
    }

    /// Whether each element follows the one before, when compared along these axes in turn.
    fn ascends(&self, axes: &[usize]) -> bool {
        let variables = self.loops.iter().map(|each| each.variable(self.ir)).collect_vec();
        let later = |expr: &Expr| {
            expr.substitute(|value| Some(self.unknown(variables.iter().position(|&it| it == value)?)))
        };
        let both =
            self.domain.with(&self.domain.conditions().iter().map(|cond| cond.map(later)).collect_vec());
        (0..variables.len()).all(|depth| {
            let mut facts = both.with(&[Cond::lt(variables[depth], self.unknown(depth))]);
            (0..depth).for_each(|outer| facts.assume(&Cond::equal(variables[outer], self.unknown(outer))));
            let never_falls = axes.iter().map(|&axis| &self.indices[axis]).all(|index| {
                let falls = facts.with(&[Cond::gt(index, later(index))]).is_possible();
                facts.assume(&Cond::equal(index, later(index)));
                !falls
            });
            never_falls && !facts.is_possible()
        })
    }

    /// Whether it visits every element of its buffer once, in row-major order.
    pub(super) fn is_sequential(&self) -> bool {
        let shaped = self.access.buffer.and_then(|buffer| Shaped::of(self.ir.ty(buffer))).expect("a buffer");
        !is_repeated(self.ir, statement_of(self.ir, self.access.op))
            && self
                .elements()
                .is_some_and(|own| are_equivalent(&self.outside, &own, &shaped.bounds(&self.element())))
            && self.ascends(&(0..self.indices.len()).collect_vec())
    }

    /// Why `reader` may not see just the elements that this store writes, in the same order.
    pub(super) fn mismatch(&self, reader: &Visit<'_>) -> Option<&'static str> {
        let Some(written) = self.elements() else { return Some("an element may be written more than once") };
        if self.has_same_nest(reader) {
            return None;
        }
        let Some(read) = reader.elements() else { return Some("an element may be read more than once") };
        if !are_equivalent(&self.outside, &written, &read) {
            return Some("other elements may be read than are written");
        }
        let rank = self.indices.len();
        let mut orders =
            (0..rank).permutations(rank).take(if rank <= MAX_PERMUTED_RANK { usize::MAX } else { 1 });
        let agrees = orders.any(|axes| self.ascends(&axes) && reader.ascends(&axes));
        (!agrees).then_some("the elements may be read in another order than they are written")
    }

    /// Whether the two are one nest but for the names of their loops, such as two that are tiled alike.
    fn has_same_nest(&self, other: &Visit<'_>) -> bool {
        let own = |value: Value| {
            let depth = other.loops.iter().position(|each| each.variable(self.ir) == value)?;
            Some(self.loops[depth].variable(self.ir).into())
        };
        let renamed = |expr: &Expr| expr.substitute(own);
        self.loops.len() == other.loops.len()
            && other.indices.iter().map(renamed).eq(self.indices.iter().cloned())
            && are_equivalent(
                &self.outside,
                self.domain.conditions(),
                &other.domain.conditions().iter().map(|cond| cond.map(renamed)).collect_vec(),
            )
    }
}

fn are_equivalent(facts: &Facts, a: &[Cond], b: &[Cond]) -> bool {
    [(a, b), (b, a)].into_iter().all(|(given, wanted)| {
        let facts = facts.with(given);
        wanted.iter().all(|cond| facts.proves(cond)) || !facts.is_possible()
    })
}

/// The ops that use a buffer, other than its directives.
pub(super) fn users(ir: &Body, buffer: Value) -> Vec<Op> {
    let users = ir.users(buffer).into_iter().filter(|&op| !hls::is_directive(ir, op));
    users.sorted_by(|&a, &b| crate::nest::text_order(ir, a, b)).collect()
}

/// Whether one access visits every element of a buffer once, in row-major order.
pub(super) fn is_sequential(ir: &Body, buffer: Value) -> bool {
    matches!(users(ir, buffer)[..], [only] if Visit::of(ir, only).is_some_and(|visit| visit.is_sequential()))
}

/// Refuses a buffer that an AXI stream cannot carry.
pub(super) fn check_port(ir: &Body, buffer: Value, step: Loc) -> Result<()> {
    if is_sequential(ir, buffer) {
        return Ok(());
    }
    let name = ir.show(&buffer);
    let fault = error!(
        step,
        "cannot prove that each element of {name} is accessed once and in order, as `axis` needs"
    );
    let all = users(ir, buffer).into_iter().flat_map(|op| accesses(ir, op)).take(4);
    Err(all.fold(fault, |fault, access| fault.with_note(ir.loc(access.op), access.describe(ir))))
}

//! Which thread runs what. A launch has one row of threads, and each nest of thread loops reads a
//! thread's number as a position in a shape of its own.

use super::guard_body;
use crate::splice::replace_by_block;
use itertools::Itertools;
use terrace_analysis::{Conflict, thread_axis};
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{For, replace_index};
use terrace_ir::{Body, Cond, Expr, Map, Op, Set, Value};

/// The threads along x, y and z.
pub(super) type Shape = [i64; 3];

/// A loop that is bound to threads, and its axis.
pub(super) fn thread_loop(ir: &Body, op: Op) -> Option<(For, usize)> {
    let each = ir.cast::<For>(op)?;
    Some((each, thread_axis(each.kind(ir))?))
}

/// The thread loops that lie in no other.
pub(super) fn nests(ir: &Body, launch: Launch) -> Vec<For> {
    let is_outermost = |&op: &Op| ir.ancestors(op).all(|outer| thread_loop(ir, outer).is_none());
    let loops = ir.pre_order(launch.op()).filter_map(|op| Some(thread_loop(ir, op)?.0));
    loops.filter(|each| is_outermost(&each.op())).collect()
}

pub(super) fn width(ir: &Body, each: For) -> i64 {
    each.extent(ir).as_constant().expect("thread loops have been fitted")
}

pub(super) struct Layout {
    shapes: Map<Op, Shape>,
    /// The thread's number.
    number: Value,
    threads: i64,
}

/// The threads that reach an op: those that agree with the thread loops around it.
#[derive(Clone)]
pub(super) struct Team {
    /// `None` outside all thread loops.
    pub shape: Option<Shape>,
    /// The variable of the loop along each axis.
    pub ids: [Option<Value>; 3],
    /// The axes along which it has several threads.
    pub free: Vec<usize>,
}

impl Layout {
    /// A nest takes a larger shape of the kernel if it fits in one, so that the threads of a row are
    /// the same whether or not a phase has a loop along it.
    pub(crate) fn of(ir: &Body, launch: Launch) -> Layout {
        let own_shape = |nest: For| {
            let loops = ir.pre_order(nest.op()).filter_map(|op| thread_loop(ir, op));
            let shape = loops.fold([1; 3], |mut shape, (each, axis)| {
                shape[axis] = shape[axis].max(width(ir, each));
                shape
            });
            (nest.op(), shape)
        };
        let own: Vec<(Op, Shape)> = nests(ir, launch).into_iter().map(own_shape).collect();
        let covers = |large: &Shape, small: &Shape| (0..3).all(|axis| large[axis] >= small[axis]);
        let all = own.iter().map(|&(_, shape)| shape).unique().collect_vec();
        let is_maximal = |shape: &&Shape| !all.iter().any(|other| other != *shape && covers(other, shape));
        let maximal = all.iter().filter(is_maximal).copied().collect_vec();
        let choose = |shape: &Shape| {
            let agreement =
                |other: &Shape| (0..3).filter(|&axis| shape[axis] > 1 && shape[axis] == other[axis]).count();
            let covering = maximal.iter().copied().filter(|other| covers(other, shape));
            covering.max_by_key(|other| (agreement(other), *other)).expect("a maximal shape covers each")
        };
        let threads =
            maximal.iter().map(|shape| shape.iter().product()).fold(launch.threads(ir)[0], i64::max);
        let shapes = own.iter().map(|(nest, shape)| (*nest, choose(shape))).collect();
        Layout { shapes, number: launch.thread_ids(ir)[0], threads }
    }

    /// How many threads the launch needs.
    pub(crate) fn threads(&self) -> i64 {
        self.threads
    }

    pub(crate) fn number(&self) -> Value {
        self.number
    }

    /// The threads that run what `op` holds, or the op itself if it is no thread loop.
    pub(crate) fn team(&self, ir: &Body, op: Op) -> Team {
        let (mut shape, mut ids) = (None, [None; 3]);
        for (each, axis) in [op].into_iter().chain(ir.ancestors(op)).filter_map(|op| thread_loop(ir, op)) {
            (shape, ids[axis]) = (self.shapes.get(&each.op()).copied(), Some(each.variable(ir)));
        }
        let extents = shape.unwrap_or([self.threads, 1, 1]);
        Team { shape, ids, free: (0..3).filter(|&axis| ids[axis].is_none() && extents[axis] > 1).collect() }
    }

    /// A thread's position along one axis of a shape.
    pub(crate) fn position(&self, shape: Shape, axis: usize) -> Expr {
        let above = Expr::from(self.number).floor_div(shape[..axis].iter().product::<i64>());
        let is_slowest = shape[axis] > 1 && shape[axis + 1..].iter().all(|&count| count == 1);
        if is_slowest { above } else { above.modulo(shape[axis]) }
    }

    /// Replaces each thread loop by its body, under a guard that keeps spare threads out. Returns the
    /// values that were outside all of them.
    pub(crate) fn dissolve(&self, ir: &mut Body, launch: Launch) -> Set<Value> {
        let is_outside = |&op: &Op| self.team(ir, op).shape.is_none();
        let uniform =
            ir.pre_order(launch.op()).filter(is_outside).flat_map(|op| ir.results(op)).copied().collect();
        let loops = ir.pre_order(launch.op()).filter_map(|op| thread_loop(ir, op));
        let loops = loops.map(|(each, axis)| (each, axis, self.team(ir, each.op()).shape)).collect_vec();
        for (each, axis, shape) in loops.into_iter().rev() {
            let shape = shape.expect("a thread loop lies in a nest");
            let (position, width, size) =
                (self.position(shape, axis), width(ir, each), shape.iter().product::<i64>());
            let is_short_nest = self.shapes.contains_key(&each.op()) && size < self.threads;
            let in_nest = is_short_nest.then(|| Cond::lt(self.number, size));
            let in_loop = (width < shape[axis]).then(|| Cond::lt(&position, width));
            replace_index(ir, each.variable(ir), &if width == 1 { 0.into() } else { position });
            guard_body(ir, each, &in_nest.into_iter().chain(in_loop).collect_vec());
            replace_by_block(ir, each.op(), Some(each.body(ir)));
        }
        uniform
    }
}

impl Team {
    /// The thread's number, if there is one thread.
    fn number(&self) -> Option<Expr> {
        let shape = self.shape.unwrap_or([1; 3]);
        let along = |axis: usize| Some(Expr::from(self.ids[axis]?) * shape[..axis].iter().product::<i64>());
        self.free.is_empty().then(|| (0..3).filter_map(along).sum())
    }

    /// Whether a thread of `other`, in the second instance of a conflict, may lie outside this team
    /// in the first, where `relation` holds.
    pub(crate) fn may_exclude(&self, other: &Team, both: &Conflict<'_>, relation: &[Cond]) -> bool {
        let may_differ = |mine: Expr, theirs: Expr| {
            let theirs = both.in_second(&theirs);
            let ways = [Cond::lt(&mine, &theirs), Cond::gt(&mine, &theirs)];
            ways.into_iter().any(|way| both.is_possible(&[relation, &[way]].concat()))
        };
        let Some(shape) = self.shape else { return false };
        if self.shape != other.shape {
            let numbers = self.number().zip(other.number());
            return numbers
                .map_or_else(|| both.is_possible(relation), |(mine, theirs)| may_differ(mine, theirs));
        }
        (0..3).filter(|&axis| shape[axis] > 1).any(|axis| match (self.ids[axis], other.ids[axis]) {
            (Some(mine), Some(theirs)) => may_differ(mine.into(), theirs.into()),
            (Some(_), None) => both.is_possible(relation),
            (None, _) => false,
        })
    }

    /// Whether two different threads may run the two instances of a conflict.
    pub(crate) fn may_race(&self, other: &Team, both: &Conflict<'_>, relation: &[Cond]) -> bool {
        match self.free.is_empty() && other.free.is_empty() {
            true => self.may_exclude(other, both, relation),
            false => both.is_possible(relation),
        }
    }
}

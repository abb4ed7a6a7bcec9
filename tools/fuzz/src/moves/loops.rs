//! Moves on loops.

use super::{Move, Player};
use terrace_dialects::tir::{Block, For, LoopKind};
use terrace_ir::{Body, Expr, Value};
use terrace_schedule::{LoopHandle, Tail};

/// The most copies of a body that unrolled and vector loops may ask for together.
const MAX_COPIES: i64 = 64;

pub(super) const MOVES: &[(usize, Move)] = &[
    (24, split),
    (8, tile),
    (10, fuse),
    (14, reorder),
    (14, merge),
    (12, fission),
    (7, parallel),
    (18, vectorize),
    (7, unroll),
    (1, bind),
    (8, rfactor),
];

fn is_serial(ir: &Body, each: For) -> bool {
    each.kind(ir) == LoopKind::Serial
}

fn only_loop(ir: &Body, each: For) -> Option<For> {
    ir.cast(ir.only_op(each.body(ir))?)
}

impl Player<'_, '_> {
    fn factor(&mut self) -> Expr {
        match self.dice.pick(self.extents).filter(|_| self.dice.percent(5)) {
            Some((name, _)) => {
                self.dice.one_of([Expr::extent(name) + 1, Expr::extent(name).ceil_div(2).maximum(1)])
            }
            None if self.dice.percent(2) => self.dice.between(-1..=0).into(),
            None => self.dice.one_of([1, 2, 2, 2, 3, 3, 4, 4, 4, 5, 8, 16]).into(),
        }
    }

    pub(super) fn split(&mut self, target: LoopHandle) -> Option<Vec<LoopHandle>> {
        let factors: Vec<_> = (0..self.dice.one_of([1, 1, 1, 1, 1, 2])).map(|_| self.factor()).collect();
        let tail = if self.dice.percent(22) { Tail::Peel } else { Tail::Guard };
        self.step_for_loops("split", |s| s.split_into(target, &factors, tail))
    }

    /// At least two loops, each directly inside the one before.
    fn perfect_nest(&mut self, most: usize) -> Option<Vec<LoopHandle>> {
        let top = self.some_loop(|ir, each| only_loop(ir, each).is_some())?;
        let nest = std::iter::successors(self.schedule.loop_of(top), |&each| only_loop(self.ir(), each));
        let nest: Vec<_> = nest.take(most).collect();
        match nest.len() {
            0 | 1 => Some(vec![top, self.some_loop(|_, _| true)?]),
            _ => nest.into_iter().map(|each| self.loop_handle(each)).collect(),
        }
    }

    /// The loop, or the inner part of it if it is too long to be copied out.
    fn short_loop(&mut self, test: impl Fn(&Body, For) -> bool) -> Option<LoopHandle> {
        let mut target = self.some_loop(test)?;
        let count =
            |this: &Self, handle| Some(this.schedule.loop_of(handle)?.extent(this.ir()).as_constant());
        if count(self, target)?.is_none_or(|count| count > 17) && self.dice.percent(90) {
            target = self.split(target)?.pop()?;
        }
        let (ir, own) = (self.ir(), self.schedule.loop_of(target)?);
        let related =
            ir.ancestors(own.op()).chain(ir.pre_order(own.op())).filter_map(|op| ir.cast::<For>(op));
        let copied = related.filter(|&each| each == own || !is_serial(ir, each));
        let copies = copied.filter_map(|each| each.extent(ir).as_constant()).fold(1, i64::saturating_mul);
        (copies <= MAX_COPIES).then_some(target)
    }
}

fn split(p: &mut Player<'_, '_>) -> Option<()> {
    let target = p.some_loop(is_serial)?;
    p.split(target).map(drop)
}

fn tile(p: &mut Player<'_, '_>) -> Option<()> {
    let most = p.dice.one_of([2, 2, 3]);
    let nest = p.perfect_nest(most)?;
    let sizes: Vec<_> = nest.iter().map(|_| p.factor()).collect();
    p.step_for_loops("tile", |s| s.tile(&nest, &sizes)).map(drop)
}

fn fuse(p: &mut Player<'_, '_>) -> Option<()> {
    let most = p.dice.one_of([2, 2, 3]);
    let nest = p.perfect_nest(most)?;
    let fused = p.step_for_loops("fuse", |s| Ok(vec![s.fuse(&nest)?]))?;
    p.dice.percent(40).then(|| p.split(fused[0])).map(drop)
}

fn reorder(p: &mut Player<'_, '_>) -> Option<()> {
    let most = p.dice.one_of([2, 3, 5]);
    let nest = p.perfect_nest(most)?;
    let mut order = nest.clone();
    p.dice.shuffle(&mut order);
    if order == nest {
        order.reverse();
    }
    if order.len() > 2 && p.dice.percent(25) {
        order.pop();
    }
    p.step("reorder", |s| s.reorder(&order))
}

fn merge(p: &mut Player<'_, '_>) -> Option<()> {
    let is_match = |ir: &Body, first: For, second: For| {
        ir.block_of(first.op()) == ir.block_of(second.op())
            && ir.is_before(first.op(), second.op())
            && first.extent(ir) == second.extent(ir)
    };
    let all: Vec<For> = p.ir().all(p.ir().root());
    let first = p.some_loop(|ir, each| all.iter().any(|&other| is_match(ir, each, other)))?;
    let leader = p.schedule.loop_of(first)?;
    let second = p.some_loop(|ir, each| is_match(ir, leader, each))?;
    p.step("merge", |s| s.merge(first, second))
}

fn fission(p: &mut Player<'_, '_>) -> Option<()> {
    let markers = |ir: &Body, each: For| -> Vec<_> {
        let is_marker = |&op: &_| (ir.is::<For>(op) || ir.is::<Block>(op)) && ir.next(op).is_some();
        ir.ops(each.body(ir)).filter(is_marker).collect()
    };
    let target = p.some_loop(|ir, each| !markers(ir, each).is_empty())?;
    let last: Value = match p.dice.pick(&markers(p.schedule.ir(), p.schedule.loop_of(target)?)) {
        Some(op) if p.ir().is::<For>(op) => p.loop_handle(p.ir().cast(op)?)?.into(),
        Some(op) => p.block_handle(p.ir().cast(op)?)?.into(),
        None => p.some_block(|_, _| true)?.into(),
    };
    p.step_for_loops("fission", |s| Ok(vec![s.fission(target, last)?])).map(drop)
}

fn parallel(p: &mut Player<'_, '_>) -> Option<()> {
    let target = p.some_loop(is_serial)?;
    p.step("parallel", |s| s.parallel(target))
}

fn vectorize(p: &mut Player<'_, '_>) -> Option<()> {
    let is_anywhere = p.dice.percent(30);
    let target = p.short_loop(|ir, each| is_anywhere || ir.all::<For>(each.op()).len() == 1)?;
    p.step("vectorize", |s| s.vectorize(target))
}

fn unroll(p: &mut Player<'_, '_>) -> Option<()> {
    let target = p.short_loop(is_serial)?;
    p.step("unroll", |s| s.unroll(target))
}

fn bind(p: &mut Player<'_, '_>) -> Option<()> {
    use LoopKind::*;
    let (target, axis) =
        (p.some_loop(is_serial)?, p.dice.one_of([BlockX, BlockY, ThreadX, ThreadY, VirtualThread]));
    p.step("bind", |s| s.bind(target, axis))
}

fn rfactor(p: &mut Player<'_, '_>) -> Option<()> {
    let mut target = p.some_loop(|ir, each| {
        let reduced = ir.all::<Block>(each.op()).into_iter().flat_map(|block| block.reduce(ir));
        reduced.into_iter().any(|binding| binding.uses(each.variable(ir)))
    })?;
    if p.dice.percent(60) {
        let parts = p.split(target)?;
        target = p.dice.pick(&parts)?;
    }
    p.step_for_block("rfactor", |s| s.rfactor(target)).map(drop)
}

//! `--share-storage`.

use itertools::Itertools;
use terrace_analysis::Facts;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{Alloc, BufferType, Scope, View};
use terrace_dialects::{Shaped, hls};
use terrace_ir::{Block, Body, Builder, Cond, Expr, Map, Name, Op, Traits};
use terrace_rewrite::pass;

/// Up to this many elements a temporary is left alone, so that it may become registers.
const MAX_SMALL: i64 = 4096;

pass! {
    /// Makes temporaries whose lives do not overlap views of one allocation, as large as the
    /// largest of them.
    ///
    /// Those that are live together stay in separate allocations, so that they are still known not
    /// to alias. Small ones of constant size are left alone, unless they are in shared memory.
    pub static SHARE_STORAGE = Function("share-storage", |ir, _| {
        let allocs = ir.all::<Alloc>(ir.root());
        let blocks: Vec<_> = allocs.iter().filter_map(|alloc| ir.block_of(alloc.op())).unique().collect();
        for block in blocks {
            pools(ir, block).into_iter().filter(|pool| pool.members.len() > 1).for_each(|pool| pool.build(ir));
        }
        Ok(())
    });
}

/// A temporary, with the positions in its block of the first and last ops that touch it.
struct Life {
    alloc: Alloc,
    size: Expr,
    first: usize,
    last: usize,
}

/// Temporaries that follow one another in one allocation.
struct Pool {
    /// Of one axis.
    ty: BufferType,
    members: Vec<Alloc>,
    busy_until: usize,
}

fn pools(ir: &Body, block: Block) -> Vec<Pool> {
    let (positions, facts): (Map<Op, usize>, _) =
        (ir.ops(block).zip(0..).collect(), Facts::within(ir, block));
    let lives = ir.ops(block).filter_map(|op| life(ir, ir.cast(op)?, &positions, &facts));
    let mut pools: Vec<Pool> = Vec::new();
    for Life { alloc, size, first, last } in lives.sorted_by_key(|life| life.first) {
        let own = BufferType { shape: vec![size.clone()], ..BufferType::of_value(ir, alloc.buffer(ir)) };
        let is_free = |pool: &&mut Pool| {
            pool.busy_until < first && (pool.ty.element, pool.ty.scope) == (own.element, own.scope)
        };
        // Best is a pool of just this size, and next one that need not grow.
        let cost =
            |pool: &&mut Pool| (pool.ty.shape[0] != size, !facts.proves(&Cond::ge(&pool.ty.shape[0], &size)));
        match pools.iter_mut().filter(is_free).min_by_key(cost) {
            Some(pool) => {
                if !facts.proves(&Cond::ge(&pool.ty.shape[0], &size)) {
                    pool.ty.shape[0] = facts.simplify(&pool.ty.shape[0].maximum(&size));
                }
                pool.members.push(alloc);
                pool.busy_until = last;
            }
            None => pools.push(Pool { ty: own, members: vec![alloc], busy_until: last }),
        }
    }
    pools
}

/// `None` if the temporary should keep its own storage, or if its uses cannot all be seen.
fn life(ir: &Body, alloc: Alloc, positions: &Map<Op, usize>, facts: &Facts) -> Option<Life> {
    let (block, ty) = (ir.block_of(alloc.op())?, BufferType::of_value(ir, alloc.buffer(ir)));
    let clamped = |extent: &Expr| facts.simplify(&extent.maximum(0));
    let size = ty.shape.iter().try_fold(Expr::from(1), |size, extent| size.checked_mul(&clamped(extent)))?;
    let is_small = ty.scope != Scope::Shared && size.as_constant().is_some_and(|size| size <= MAX_SMALL);
    // In a launch, shared memory has been planned together with the barriers that its reuse needs.
    let is_planned = ty.scope == Scope::Shared && ir.enclosing::<Launch>(alloc.op()).is_some();
    // Stages run side by side, whatever their order in the text.
    let is_concurrent = ir.parent(alloc.op()).is_some_and(|parent| ir.is::<hls::Dataflow>(parent));
    if is_small || is_planned || is_concurrent || alloc.stride(ir).is_some() {
        return None;
    }
    let (mut pending, mut touches) = (ir.users(alloc.buffer(ir)), Vec::new());
    while let Some(user) = pending.pop() {
        let gives_buffer = ir.results(user).iter().any(|&result| Shaped::of(ir.ty(result)).is_some());
        match ir.cast::<View>(user) {
            Some(view) => pending.extend(ir.users(view.buffer(ir))),
            None if gives_buffer || hls::is_directive(ir, user) || ir.has(user, Traits::TERMINATOR) => {
                return None;
            }
            None => touches.push(positions[&ir.ancestor_in(block, user)?]),
        }
    }
    let (first, last) = touches.into_iter().minmax().into_option()?;
    Some(Life { alloc, size, first, last })
}

impl Pool {
    fn build(self, ir: &mut Body) {
        let ops = self.members.iter().map(|alloc| alloc.op());
        let earliest = ops.reduce(|a, b| if ir.is_before(a, b) { a } else { b }).expect("it has members");
        let whole = Alloc::build(&mut Builder::before(ir, earliest), self.ty.into());
        whole.set_overread(ir, self.members.iter().any(|alloc| alloc.overread(ir)));
        let pool = whole.buffer(ir);
        ir.set_value_name(pool, Name::from("pool"));
        for alloc in self.members {
            let ty = ir.ty(alloc.buffer(ir));
            let view = View::emit(&mut Builder::before(ir, alloc), pool, 0, ty);
            ir.replace_op(alloc, &[view]);
        }
    }
}

//! Moves that make kernels: phases of thread loops in a block, one thread nest around everything,
//! cooperative fetches, and reductions across threads.

use super::blocks::buffers;
use super::{Move, Player};
use itertools::Itertools;
use terrace_analysis::own_nest;
use terrace_dialects::tir::LoopKind::{
    self, BlockX, BlockY, Serial, ThreadX, ThreadY, Unroll, Vector, VirtualThread,
};
use terrace_dialects::tir::{Block, For, Scope};
use terrace_ir::{Body, Expr};
use terrace_schedule::{BlockHandle, BufferName, LoopHandle, Tail};

/// Each makes a kernel of a stage that has not been bound yet.
pub(super) const OPENINGS: &[(usize, Move)] = &[(5, tiled), (3, across_threads)];
pub(super) const MOVES: &[(usize, Move)] =
    &[(40, tiled), (30, across_threads), (50, spread), (40, join_kernel)];

fn is_bound(ir: &Body, op: terrace_ir::Op) -> bool {
    ir.ancestors(op).any(|outer| ir.cast::<For>(outer).is_some_and(|each| each.kind(ir).is_bound()))
}

impl Player<'_, '_> {
    fn cut(&mut self, target: LoopHandle, factors: &[i64]) -> Option<Vec<LoopHandle>> {
        let factors = factors.iter().map(|&factor| Expr::from(factor)).collect_vec();
        self.step_for_loops("split", |s| s.split_into(target, &factors, Tail::Guard))
    }

    fn give(&mut self, target: LoopHandle, kind: LoopKind) -> Option<()> {
        match kind {
            Serial => Some(()),
            Unroll => self.step("unroll", |s| s.unroll(target)),
            Vector => self.step("vectorize", |s| s.vectorize(target)),
            _ => self.step("bind", |s| s.bind(target, kind)),
        }
    }

    fn fused(&mut self, loops: &[LoopHandle]) -> Option<LoopHandle> {
        match loops {
            [] | [_] => loops.first().copied(),
            _ => self.step_for_loops("fuse", |s| Ok(vec![s.fuse(loops)?]))?.pop(),
        }
    }

    /// A stage outside all kernels, with its spatial loops and its reduce loops.
    fn free_stage(&mut self, must_reduce: bool) -> Option<(BlockHandle, Vec<LoopHandle>, Vec<LoopHandle>)> {
        let handle = self.some_block(|ir, block| {
            !(is_bound(ir, block.op()) || must_reduce && block.reduce(ir).is_empty())
        })?;
        let (ir, block) = (self.schedule.ir(), self.schedule.block_of(handle)?);
        let is_reduced = |each: &For| block.reduce(ir).iter().any(|binding| binding.uses(each.variable(ir)));
        let (reduce, spatial): (Vec<For>, Vec<For>) = own_nest(ir, block).1.into_iter().partition(is_reduced);
        let mut handles = |loops: Vec<For>| {
            loops.into_iter().map(|each| self.loop_handle(each)).collect::<Option<Vec<_>>>()
        };
        Some((handle, handles(spatial)?, handles(reduce)?))
    }

    /// Shares out the loops that hold nothing but a block among threads, of a shape of their own.
    fn spread_over_threads(&mut self, handle: BlockHandle) -> Option<()> {
        let (ir, block) = (self.schedule.ir(), self.schedule.block_of(handle)?);
        let is_free = |each: &For| {
            each.kind(ir) == Serial && !block.reduce(ir).iter().any(|binding| binding.uses(each.variable(ir)))
        };
        let loops = own_nest(ir, block).1.into_iter().take_while(is_free).collect_vec();
        let loops = loops.into_iter().map(|each| self.loop_handle(each)).collect::<Option<Vec<_>>>()?;
        let all = self.fused(&loops)?;
        if self.dice.percent(15) {
            return self.give(all, ThreadX);
        }
        let factors = [[1, 1, 2, 3], [2, 4, 5, 8], [1, 1, 2, 4]].map(|options| self.dice.one_of(options));
        let parts = self.cut(all, &factors)?;
        let kinds =
            [if factors[0] > 1 { ThreadY } else { Serial }, ThreadX, self.dice.one_of([Serial, Vector])];
        parts[1..].iter().zip(kinds).try_for_each(|(&part, kind)| self.give(part, kind))
    }

    fn fetch_operands(&mut self, handle: BlockHandle, at: LoopHandle) -> Option<()> {
        let block = self.schedule.block_of(handle)?;
        for buffer in buffers(self.ir(), block, false) {
            if self.dice.percent(75) {
                let name = BufferName::of(self.ir(), self.schedule.block_of(handle)?, buffer);
                let copy = self
                    .step_for_block("cache_read", |s| s.cache_read(handle, name, Scope::Shared, Some(at)));
                _ = copy.filter(|_| self.dice.percent(90)).and_then(|copy| self.spread_over_threads(copy));
            }
        }
        Some(())
    }
}

/// Tiles up to two spatial axes over blocks, virtual threads and threads.
fn tiled(p: &mut Player<'_, '_>) -> Option<()> {
    let must_reduce = p.dice.percent(60);
    let (block, spatial, reduce) = p.free_stage(must_reduce).or_else(|| p.free_stage(false))?;
    let (&last, others) = spatial.split_last()?;
    let axes =
        p.fused(others).map(|rows| (rows, BlockY, ThreadY)).into_iter().chain([(last, BlockX, ThreadX)]);
    // The loops of each level, with the kinds that they will get.
    let mut levels: [Vec<(LoopHandle, LoopKind)>; 4] = Default::default();
    for (axis, blocks, threads) in axes.collect_vec() {
        let factors = [[1, 1, 1, 2], [2, 3, 4, 4], [1, 1, 2, 3]].map(|options| p.dice.one_of(options));
        let kinds = [blocks, VirtualThread, threads, p.dice.one_of([Serial, Unroll])];
        itertools::izip!(&mut levels, p.cut(axis, &factors)?, kinds)
            .for_each(|(level, part, kind)| level.push((part, kind)));
    }
    let step = p.dice.one_of([2, 3, 4, 8]);
    let steps = p.fused(&reduce).and_then(|all| p.cut(all, &[step])).unwrap_or_default();
    let [blocks, virtuals, threads, inner] =
        levels.each_ref().map(|level| level.iter().map(|&(part, _)| part).collect_vec());
    let (outer_step, inner_step) = steps.split_at(steps.len().min(1));
    let has_phases = p.dice.percent(60);
    let order = match has_phases {
        true => [&blocks[..], outer_step, &virtuals, &threads, inner_step, &inner].concat(),
        false => [&blocks[..], &virtuals, &threads, outer_step, inner_step, &inner].concat(),
    };
    p.step("reorder", |s| s.reorder(&order))?;
    let owner = *(if has_phases { &blocks } else { &threads }).last()?;
    if p.dice.percent(60) {
        let back = p.step_for_block("cache_write", |s| s.cache_write(block, Scope::Local, Some(owner)));
        _ = back.filter(|_| has_phases).and_then(|back| p.spread_over_threads(back));
    }
    p.fetch_operands(block, outer_step.first().copied().unwrap_or(owner));
    levels.concat().into_iter().for_each(|(part, kind)| _ = p.give(part, kind));
    Some(())
}

/// Shares a reduction among threads, with one row or several in a block.
fn across_threads(p: &mut Player<'_, '_>) -> Option<()> {
    let (_, spatial, reduce) = p.free_stage(true)?;
    let (across, beside) = p.dice.one_of([(ThreadX, ThreadY), (ThreadX, ThreadY), (ThreadY, ThreadX)]);
    let (rows, width) = (p.dice.one_of([1, 1, 2, 3, 4]), p.dice.one_of([2, 3, 4, 8, 12, 16, 32, 64]));
    let mut kinds = Vec::new();
    if let Some(all) = p.fused(&spatial) {
        kinds.extend(p.cut(all, &[rows])?.into_iter().zip([BlockX, p.dice.one_of([beside, beside, Serial])]));
    }
    let all = p.fused(&reduce)?;
    match p.dice.below(8) {
        0 => kinds.push((all, across)),
        1 if spatial.is_empty() => {
            kinds.extend(p.cut(all, &[3, width])?.into_iter().zip([Serial, beside, across]))
        }
        _ => kinds.extend(p.cut(all, &[width])?.into_iter().zip([Serial, across])),
    }
    if kinds.len() > 1 && p.dice.percent(60) {
        p.dice.shuffle(&mut kinds[usize::from(!spatial.is_empty())..]);
        let order = kinds.iter().map(|&(part, _)| part).collect_vec();
        p.step("reorder", |s| s.reorder(&order));
    }
    kinds.into_iter().try_for_each(|(part, kind)| p.give(part, kind))
}

fn spread(p: &mut Player<'_, '_>) -> Option<()> {
    let is_serial =
        |ir: &Body, block: Block| own_nest(ir, block).1.iter().all(|each| each.kind(ir) == Serial);
    let block = p.some_block(is_serial)?;
    p.spread_over_threads(block)
}

/// Moves a neighbouring stage into a kernel, as another phase.
fn join_kernel(p: &mut Player<'_, '_>) -> Option<()> {
    let member = p.some_block(|ir, block| is_bound(ir, block.op()))?;
    let (is_producer, at) = (p.dice.percent(50), p.loop_around(member)?);
    let neighbours = match is_producer {
        true => p.step("producers", |s| s.producers(member))?,
        false => p.step("consumers", |s| s.consumers(member))?,
    };
    let neighbour = p.dice.pick(&neighbours)?;
    match is_producer {
        true => p.step("compute_at", |s| s.compute_at(neighbour, at))?,
        false => p.step("reverse_compute_at", |s| s.reverse_compute_at(neighbour, at))?,
    }
    p.spread_over_threads(neighbour)
}

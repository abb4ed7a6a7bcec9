//! Moves on blocks and their buffers.

use super::{Move, Player};
use itertools::Itertools;
use terrace_analysis::accesses;
use terrace_dialects::tir::{Alloc, Block, BufferType, Scope, StrideRule};
use terrace_ir::{Body, Cond, Expr, Value};
use terrace_schedule::{BlockHandle, BufferName, LoopHandle};

pub(super) const MOVES: &[(usize, Move)] = &[
    (22, |p| compute_at(p).map(drop)),
    (10, slide),
    (24, reverse_compute_at),
    (6, compute_inline),
    (10, reverse_compute_inline),
    (7, inline_consumers),
    (8, cache_read),
    (10, cache_write),
    (6, pack),
    (4, reindex),
    (2, set_scope),
    (3, storage_align),
    (6, transform_layout),
    (6, pad),
    (4, specialize),
    (6, decompose_reduction),
];

/// The buffers that a block writes, or that it reads and does not write.
pub(super) fn buffers(ir: &Body, block: Block, written: bool) -> Vec<Value> {
    let all = accesses(ir, block.op());
    let is_written = |buffer: Value| all.iter().any(|access| access.writes && access.buffer == Some(buffer));
    all.iter()
        .filter_map(|access| access.buffer)
        .unique()
        .filter(|&buffer| is_written(buffer) == written)
        .collect()
}

fn is_temporary(ir: &Body, buffer: Value) -> bool {
    ir.defined_by::<Alloc>(buffer).is_some()
}

fn writes_temporary(ir: &Body, block: Block) -> bool {
    buffers(ir, block, true).into_iter().any(|buffer| is_temporary(ir, buffer))
}

fn reads_temporary(ir: &Body, block: Block) -> bool {
    buffers(ir, block, false).into_iter().any(|buffer| is_temporary(ir, buffer))
}

/// How many other blocks use what a block writes.
fn readers(ir: &Body, block: Block) -> usize {
    let users = buffers(ir, block, true).into_iter().flat_map(|buffer| ir.users(buffer));
    users.map(|user| ir.enclosing::<Block>(user)).filter(|&other| other != Some(block)).unique().count()
}

impl Player<'_, '_> {
    /// A loop of a block, which is often split first.
    fn tile_loop(&mut self, block: BlockHandle) -> Option<LoopHandle> {
        let target = self.loop_around(block)?;
        if self.dice.percent(45) { self.split(target).map(|parts| parts[0]) } else { Some(target) }
    }

    /// The tiles of a block's outermost loop, which no reduction runs across.
    fn outer_tile_loop(&mut self, block: BlockHandle) -> Option<LoopHandle> {
        let outermost = *self.step_for_loops("loops", |s| s.loops(block))?.first()?;
        Some(self.split(outermost).map_or(outermost, |parts| parts[0]))
    }

    /// Where a cache goes: at a loop of the block, or around all.
    fn site(&mut self, block: BlockHandle) -> Option<LoopHandle> {
        self.dice.percent(60).then(|| self.tile_loop(block)).flatten()
    }

    fn scope(&mut self) -> Scope {
        self.dice.one_of([Scope::Local, Scope::Local, Scope::Global, Scope::Shared])
    }

    /// A block with one of the buffers that it writes or reads, and that buffer's rank.
    fn operand(&mut self, written: bool) -> Option<(BlockHandle, BufferName, usize)> {
        let handle = self.some_block(|ir, block| !written || writes_temporary(ir, block))?;
        let (ir, block) = (self.schedule.ir(), self.schedule.block_of(handle)?);
        let is_contrary = self.dice.percent(4);
        let buffer = self.dice.pick(&buffers(ir, block, written != is_contrary))?;
        Some((handle, BufferName::of(ir, block, buffer), BufferType::of_value(ir, buffer).shape.len()))
    }
}

fn compute_at(p: &mut Player<'_, '_>) -> Option<BlockHandle> {
    let is_any = p.dice.percent(25);
    let producer =
        p.some_block(|ir, block| writes_temporary(ir, block) && (is_any || readers(ir, block) == 1))?;
    let consumers = p.step("consumers", |s| s.consumers(producer))?;
    let consumer = p.dice.pick(&consumers)?;
    let target = p.tile_loop(consumer)?;
    p.step("compute_at", |s| s.compute_at(producer, target)).map(|()| producer)
}

fn slide(p: &mut Player<'_, '_>) -> Option<()> {
    let producer = if p.dice.percent(75) { compute_at(p) } else { p.some_block(writes_temporary) }?;
    p.step("slide", |s| s.slide(producer))
}

fn reverse_compute_at(p: &mut Player<'_, '_>) -> Option<()> {
    let is_any = p.dice.percent(25);
    let consumer = p.some_block(|ir, block| is_any || reads_temporary(ir, block))?;
    let producers = p.step("producers", |s| s.producers(consumer))?;
    let producer = if p.dice.percent(70) { producers.last().copied() } else { p.dice.pick(&producers) }?;
    let target = if p.dice.percent(50) { p.outer_tile_loop(producer) } else { p.tile_loop(producer) }?;
    p.step("reverse_compute_at", |s| s.reverse_compute_at(consumer, target))
}

fn compute_inline(p: &mut Player<'_, '_>) -> Option<()> {
    let block = p.some_block(|ir, block| writes_temporary(ir, block) && block.reduce(ir).is_empty())?;
    p.step("compute_inline", |s| s.compute_inline(block))
}

fn reverse_compute_inline(p: &mut Player<'_, '_>) -> Option<()> {
    let block = p.some_block(|ir, block| reads_temporary(ir, block) && block.reduce(ir).is_empty())?;
    p.step("reverse_compute_inline", |s| s.reverse_compute_inline(block))
}

fn inline_consumers(p: &mut Player<'_, '_>) -> Option<()> {
    let block = p.some_block(writes_temporary)?;
    p.step_for_block("inline_consumers", |s| s.inline_consumers(block)).map(drop)
}

fn cache_read(p: &mut Player<'_, '_>) -> Option<()> {
    let (block, buffer, _) = p.operand(false)?;
    let (scope, at) = (p.scope(), p.site(block));
    p.step_for_block("cache_read", |s| s.cache_read(block, buffer, scope, at)).map(drop)
}

fn cache_write(p: &mut Player<'_, '_>) -> Option<()> {
    let block = p.some_block(|_, _| true)?;
    let (scope, at) = (p.scope(), p.site(block));
    p.step_for_block("cache_write", |s| s.cache_write(block, scope, at)).map(drop)
}

fn pack(p: &mut Player<'_, '_>) -> Option<()> {
    let (block, buffer, _) = p.operand(false)?;
    let (scope, at) = (p.scope(), p.site(block));
    match at.filter(|_| p.dice.percent(15)) {
        Some(at) => p.step_for_block("pack", |s| s.pack_narrow(block, buffer, at)).map(drop),
        None => p.step_for_block("pack", |s| s.pack(block, buffer, scope, at)).map(drop),
    }
}

fn reindex(p: &mut Player<'_, '_>) -> Option<()> {
    let (block, buffer, _) = p.operand(false)?;
    p.step_for_block("reindex", |s| s.reindex(block, buffer)).map(drop)
}

fn set_scope(p: &mut Player<'_, '_>) -> Option<()> {
    let ((block, buffer, _), scope) = (p.operand(true)?, p.scope());
    p.step("set_scope", |s| s.set_scope(block, buffer, scope))
}

fn storage_align(p: &mut Player<'_, '_>) -> Option<()> {
    let ((block, buffer, rank), multiple) = (p.operand(true)?, p.dice.one_of([2, 4, 8]));
    let rule = StrideRule { axis: rank as i64 - 2, multiple, offset: p.dice.between(0..=2) };
    p.step("storage_align", |s| s.storage_align(block, buffer, rule))
}

fn transform_layout(p: &mut Player<'_, '_>) -> Option<()> {
    let (block, buffer, rank) = p.operand(true).filter(|&(.., rank)| rank > 0)?;
    let (style, factor, a, b) =
        (p.dice.below(7), p.dice.between(2..=5), p.dice.below(rank), p.dice.below(rank));
    let place = |axes: &[Expr]| {
        let mut indices = axes.to_vec();
        match style {
            0 => indices.rotate_left(1),
            1 => indices[a] = &axes[a] + &axes[b] + 1,
            // These two lose elements unless the axis is short.
            2 => indices[a] = axes[a].modulo(factor),
            3 => indices = vec![axes.iter().fold(Expr::from(0), |flat, axis| flat * (2 * factor) + axis)],
            _ => {
                indices[a] = axes[a].floor_div(factor);
                indices.insert(b + 1, axes[a].modulo(factor));
            }
        }
        indices
    };
    p.step("transform_layout", |s| s.transform_layout(block, buffer, rank, place))
}

fn pad(p: &mut Player<'_, '_>) -> Option<()> {
    let handle = p.some_block(|ir, block| writes_temporary(ir, block) || !block.reduce(ir).is_empty())?;
    let (ir, block) = (p.schedule.ir(), p.schedule.block_of(handle)?);
    let fixed = if writes_temporary(ir, block) || p.dice.percent(10) { 0 } else { block.spatial(ir).len() };
    let multiple = |axis: usize| if axis < fixed { 1 } else { p.dice.one_of([1, 2, 3, 4, 4, 8]) };
    let multiples: Vec<_> = (0..block.variables(ir).len()).map(multiple).collect();
    p.step("pad", |s| s.pad(handle, &multiples))
}

fn specialize(p: &mut Player<'_, '_>) -> Option<()> {
    let (name, value) = p.dice.pick(p.extents)?;
    let (extent, near) = (Expr::extent(name), value + p.dice.between(-1..=1));
    let condition = p.dice.one_of([
        Cond::le(&extent, near),
        Cond::gt(&extent, near),
        Cond::equal(&extent, near),
        Cond::equal(extent.modulo(2), 0),
        Cond::equal(extent.modulo(4), 0),
    ]);
    let blocks: Vec<_> =
        (0..p.dice.between(1..=2)).map(|_| p.some_block(|_, _| true)).collect::<Option<_>>()?;
    p.step("specialize", |s| s.specialize(&blocks, &[condition])).map(|made| p.blocks.extend(made))
}

fn decompose_reduction(p: &mut Player<'_, '_>) -> Option<()> {
    let block = p.some_block(|ir, block| block.init(ir).is_some())?;
    let before = p.dice.percent(60).then(|| p.loop_around(block)).flatten();
    p.step_for_block("decompose_reduction", |s| s.decompose_reduction(block, before)).map(drop)
}

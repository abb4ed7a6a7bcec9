//! Moves that make a hardware design.

use super::blocks::buffers;
use super::{Move, Player};
use terrace_analysis::accesses;
use terrace_dialects::hls::{FixedType, MemoryKind, Overflow, PartitionKind, Protocol, Resource, Rounding};
use terrace_dialects::tir::{Alloc, Block, LoopKind};
use terrace_ir::{Body, FloatKind, Type, Value};
use terrace_schedule::{BlockHandle, BufferName, Side};

pub(super) const MOVES: &[(usize, Move)] = &[
    (25, pipeline),
    (20, partial_unroll),
    (25, partition),
    (20, memory),
    (35, port),
    (25, buffer_at),
    (60, reuse_at),
    (60, stream),
    (25, place),
    (25, widen),
    (20, outline),
];

/// For the first turn, when all of these still have their best chance.
pub(super) const OPENINGS: &[(usize, Move)] = &[(3, requantize), (4, reuse_at), (3, stream)];

fn is_temporary(ir: &Body, _: Block, buffer: Value) -> bool {
    ir.defined_by::<Alloc>(buffer).is_some()
}

fn is_parameter(ir: &Body, _: Block, buffer: Value) -> bool {
    ir.defining_op(buffer).is_none()
}

impl Player<'_, '_> {
    /// A block, and one of its buffers that passes the test.
    fn used_buffer(&mut self, test: fn(&Body, Block, Value) -> bool) -> Option<(BlockHandle, BufferName)> {
        let ir = self.ir();
        let of = |block| {
            [false, true]
                .into_iter()
                .flat_map(move |written| buffers(ir, block, written))
                .map(move |it| (block, it))
        };
        let all = ir.all::<Block>(ir.root()).into_iter().flat_map(of).collect();
        let (block, buffer) = self.suitable(all, |ir, (block, buffer)| test(ir, block, buffer))?;
        Some((self.block_handle(block)?, BufferName::of(self.ir(), block, buffer)))
    }
}

fn pipeline(p: &mut Player<'_, '_>) -> Option<()> {
    let (target, interval) =
        (p.some_loop(|ir, each| each.kind(ir) == LoopKind::Serial)?, p.dice.one_of([1, 1, 1, 2, 0]));
    p.step("pipeline", |s| s.pipeline(target, interval))
}

fn partial_unroll(p: &mut Player<'_, '_>) -> Option<()> {
    let (target, factor) =
        (p.some_loop(|ir, each| each.kind(ir) == LoopKind::Serial)?, p.dice.between(0..=5));
    p.step("partial_unroll", |s| s.partial_unroll(target, factor))
}

fn partition(p: &mut Player<'_, '_>) -> Option<()> {
    let (block, buffer) = p.used_buffer(|_, _, _| true)?;
    let kind = p.dice.one_of([PartitionKind::Complete, PartitionKind::Block, PartitionKind::Cyclic]);
    let factor = (kind != PartitionKind::Complete).then(|| p.dice.between(1..=4));
    let axis = p.dice.one_of([None, Some(0), Some(1)]);
    p.step("partition", |s| s.partition(block, buffer, kind, factor, axis))
}

fn memory(p: &mut Player<'_, '_>) -> Option<()> {
    let ((block, buffer), kind) = (p.used_buffer(|_, _, _| true)?, p.dice.pick(MemoryKind::ALL)?);
    p.step("memory", |s| s.memory(block, buffer, kind, Resource::Bram))
}

fn port(p: &mut Player<'_, '_>) -> Option<()> {
    let ((block, buffer), protocol) = (p.used_buffer(is_parameter)?, p.dice.pick(Protocol::ALL)?);
    p.step("port", |s| s.port(block, buffer, protocol, None))
}

fn buffer_at(p: &mut Player<'_, '_>) -> Option<()> {
    let (block, buffer) = p.used_buffer(|_, _, _| true)?;
    let at = if p.dice.percent(70) { p.loop_around(block) } else { None };
    p.step_for_block("buffer_at", |s| s.buffer_at(block, buffer, at)).map(drop)
}

/// Whether it reads the buffer more than once, or at a sum of variables.
fn reads_window(ir: &Body, block: Block, buffer: Value) -> bool {
    let mut own = accesses(ir, block.op());
    own.retain(|access| access.buffer == Some(buffer));
    let has_sum =
        own.iter().flat_map(|access| access.indices.iter().flatten()).any(|index| index.vars().len() > 1);
    own.iter().all(|access| !access.writes) && (own.len() > 1 || has_sum)
}

fn reuse_at(p: &mut Player<'_, '_>) -> Option<()> {
    let (block, buffer) = p.used_buffer(reads_window)?;
    let loops = p.step_for_loops("loops", |s| s.loops(block))?;
    let skipped = p.dice.one_of([0, 0, 1]);
    let mut tries = loops.into_iter().skip(skipped);
    let feed = tries.find_map(|at| p.step_for_block("reuse_at", |s| s.reuse_at(block, buffer, at)))?;
    p.dice.percent(50).then(|| p.step("stream", |s| s.stream(feed, BufferName::At(0), 2, false)))?
}

fn stream(p: &mut Player<'_, '_>) -> Option<()> {
    for _ in 0..p.dice.between(1..=3) {
        let (block, buffer) = p.used_buffer(is_temporary)?;
        let (depth, is_buffered) = (p.dice.one_of([1, 2, 2, 5, 1000]), p.dice.percent(25));
        p.step("stream", |s| s.stream(block, buffer, depth, is_buffered));
    }
    Some(())
}

fn place(p: &mut Player<'_, '_>) -> Option<()> {
    let targets: Vec<_> = (0..p.dice.between(1..=2)).filter_map(|_| p.some_block(|_, _| true)).collect();
    let side = p.dice.one_of([Side::Host, Side::Device, Side::Device]);
    p.step("place", |s| s.place(&targets, side))
}

fn widen(p: &mut Player<'_, '_>) -> Option<()> {
    let ((block, buffer), bits) = (p.used_buffer(is_parameter)?, p.dice.one_of([64, 128, 192, 512]));
    p.step("widen", |s| s.widen(block, buffer, bits))
}

fn outline(p: &mut Player<'_, '_>) -> Option<()> {
    let block = p.some_block(|_, _| true)?;
    p.step("outline", |s| s.outline(block))
}

fn requantize(p: &mut Player<'_, '_>) -> Option<()> {
    let (block, buffer) = p.used_buffer(is_temporary)?;
    let fixed = FixedType { width: 12, fraction: 2, rounding: Rounding::Round, overflow: Overflow::Saturate };
    let element = p.dice.one_of([fixed.into(), Type::int(5), Type::int(40), Type::float(FloatKind::F32)]);
    p.step("requantize", |s| s.requantize(block, buffer, element))
}

//! Vectors for the loops of one block: along the axis that its memory runs in.

use super::{even_part, filling, lanes};
use crate::fusion::cost;
use crate::pattern::{Pattern, Subscripts};
use crate::steps::{innermost, live_block, live_loop, size_of};
use terrace_dialects::tir::{AxisKind, BufferType, Load, Scope};
use terrace_ir::{Body, Result, Type};
use terrace_schedule::{BlockHandle, LoopHandle, Schedule, Tail};
use terrace_target::Cpu;

/// Independent vectors hide the latency of a combiner, or of a long computation.
const VECTORS_IN_FLIGHT: i64 = 4;
/// A body of this many ops is longer than a core looks ahead.
const LONG_BODY: i64 = 16;
/// Copies of a body of more ops than this take too long to compile.
const HUGE_BODY: i64 = 96;
/// A window of up to this many points is unrolled.
const MAX_WINDOW: i64 = 25;
const MAX_COPIED_VECTORS: i64 = 8;
/// A reduction down columns takes this many rows at a time, across this many bytes of them, so that
/// it reads a few long runs of memory.
const ROWS_AT_A_TIME: i64 = 8;
const RUN_BYTES: i64 = 2048;

/// A block, with the loop of each axis. Those of its outer spatial axes may have been split.
pub(super) struct Stage<'a> {
    pub(super) block: BlockHandle,
    pub(super) pattern: &'a Pattern,
    pub(super) loops: Vec<LoopHandle>,
}

/// How many instances of a block one vector holds.
pub(super) fn lanes_for(ir: &Body, pattern: &Pattern, cpu: &Cpu) -> i64 {
    let results = ir.pre_order(pattern.block.op()).flat_map(|op| ir.results(op)).map(|&value| ir.ty(value));
    // Halves are computed in f32.
    let bits = |ty: Type| Some((ty.bit_width()? as usize).max(if ty.is_signless() { 8 } else { 32 }));
    let widest =
        results.filter(|&ty| ty != Type::index()).filter_map(bits).fold(pattern.widest(), usize::max);
    if widest > 64 { 1 } else { lanes(cpu, widest) }
}

/// Whether vectors run along the last reduce axis of a block, and leave its spatial axes alone.
pub(super) fn reduces_along_rows(ir: &Body, pattern: &Pattern, cpu: &Cpu) -> bool {
    let (reduced, lanes) = (pattern.positions(AxisKind::Reduce), lanes_for(ir, pattern, cpu));
    let Some(last) = reduced.last() else { return false };
    let run = &reduced[reduced.len() - flat_axes(ir, pattern, &reduced)..];
    let runs_along = |read: &Subscripts| read.contiguous.contains(last) || !read.axes.contains(last);
    lanes > 1 && pattern.reads.iter().all(runs_along) && pattern.count(run).is_none_or(|run| run >= 2 * lanes)
}

/// How many of the last of these axes can be fused into one along which every access is still
/// contiguous or fixed. The last alone always can.
fn flat_axes(ir: &Body, pattern: &Pattern, axes: &[usize]) -> usize {
    let variables = pattern.block.variables(ir);
    let is_flat = |&count: &usize| {
        let run = &axes[axes.len() - count..];
        let follows = |access: &Subscripts| {
            let (indices, shape) =
                (ir.index_field(access.op, "indices"), BufferType::of_value(ir, access.buffer).shape);
            let is_whole = |(&axis, (index, extent)): (&usize, (&terrace_ir::Expr, &terrace_ir::Expr))| {
                index.as_var() == Some(variables[axis]) && *extent == pattern.axes[axis].extent
            };
            run.iter().all(|axis| !access.axes.contains(axis))
                || run
                    .iter()
                    .rev()
                    .zip(indices.iter().zip(&shape).rev())
                    .filter(|&pair| is_whole(pair))
                    .count()
                    == count
        };
        pattern.count(run).is_some() && pattern.reads.iter().chain(&pattern.writes).all(follows)
    };
    (2..=axes.len()).take_while(is_flat).last().unwrap_or(1)
}

/// Vectorizes a block if it can be. Returns the perfect nest of spatial loops that is left outside.
pub(super) fn vectorize(s: &mut Schedule<'_>, stage: &Stage<'_>, cpu: &Cpu) -> Vec<LoopHandle> {
    let (pattern, lanes) = (stage.pattern, lanes_for(s.ir(), stage.pattern, cpu));
    let (spatial, depth) = stage.loops.split_at(pattern.positions(AxisKind::Spatial).len());
    if reduces_along_rows(s.ir(), pattern, cpu) && s.attempt(|s| along_rows(s, pattern, depth, lanes)).is_ok()
    {
        return spatial.to_vec();
    }
    let along = spatial.iter().rposition(|&each| size_of(s, each) != Some(1)).filter(|_| lanes > 1);
    let Some(along) = along else { return spatial.to_vec() };
    let outcome = s.attempt(|s| match pattern.count(&pattern.positions(AxisKind::Reduce)) {
        _ if depth.is_empty() => map(s, stage, along, lanes),
        Some(..=MAX_WINDOW) => in_registers(s, stage, along, lanes, true),
        _ if depth.len() > 1
            || size_of(s, spatial[along]).is_some_and(|size| size <= lanes * VECTORS_IN_FLIGHT) =>
        {
            in_registers(s, stage, along, lanes, false)
        }
        _ => down_columns(s, stage, along, lanes),
    });
    outcome.unwrap_or_else(|_| spatial.to_vec())
}

/// The widest tile of up to `vectors` vectors that wastes no more lanes than single vectors would.
fn width_for(size: Option<i64>, lanes: i64, vectors: i64) -> i64 {
    let is_full = |&width: &i64| filling(size, width) >= filling(size, lanes).min(0.9);
    (1..=vectors).rev().map(|count| count * lanes).find(is_full).unwrap_or(lanes)
}

fn along_rows(s: &mut Schedule<'_>, pattern: &Pattern, depth: &[LoopHandle], lanes: i64) -> Result<()> {
    let count = flat_axes(s.ir(), pattern, &pattern.positions(AxisKind::Reduce));
    let along = if count > 1 { s.fuse(&depth[depth.len() - count..])? } else { depth[depth.len() - 1] };
    let is_long = size_of(s, along).is_none_or(|size| size >= 2 * lanes * VECTORS_IN_FLIGHT);
    let [_, lane] = s.split(along, if is_long { lanes * VECTORS_IN_FLIGHT } else { lanes })?;
    s.rfactor(lane)?;
    s.vectorize(lane)
}

fn map(s: &mut Schedule<'_>, stage: &Stage<'_>, along: usize, lanes: i64) -> Result<Vec<LoopHandle>> {
    let (pattern, mut outer) = (stage.pattern, stage.loops[..=along].to_vec());
    let is_long = (LONG_BODY..=HUGE_BODY).contains(&cost(s.ir(), pattern.block));
    let width = if is_long { lanes * VECTORS_IN_FLIGHT } else { lanes };
    let is_whole = |&axis: &usize| size_of(s, stage.loops[axis]) == pattern.size(axis);
    let whole: Vec<_> =
        (0..=along).rev().take_while(is_whole).collect::<Vec<_>>().into_iter().rev().collect();
    let (mut row, mut count) = (outer[along], 1);
    if size_of(s, row).is_some_and(|size| size % width != 0) && !whole.is_empty() {
        count = flat_axes(s.ir(), pattern, &whole);
        row = if count > 1 { s.fuse(&outer[along + 1 - count..])? } else { row };
    }
    outer.truncate(along + 1 - count);
    let size = size_of(s, row);
    if size.is_some_and(|size| size <= width) {
        return s.vectorize(row).map(|()| outer);
    }
    // A tail of known size is a shorter vector, since some CPUs are slow to store under a mask.
    let (depth, name) =
        (s.loops(stage.block)?.iter().position(|&each| each == row), pattern.block.name(s.ir()));
    let has_tail = size.is_some_and(|size| size % width != 0);
    let parts = s.split_into(row, &[width.into()], if has_tail { Tail::Peel } else { Tail::Guard })?;
    s.vectorize(parts[1])?;
    if let Some(depth) = depth.filter(|_| has_tail) {
        let tail = s.block(format!("{name}_tail"))?;
        let rest = s.loops(tail)?[depth];
        s.vectorize(rest)?;
    }
    outer.extend((!has_tail || outer.iter().all(|&each| size_of(s, each) == Some(1))).then_some(parts[0]));
    Ok(outer)
}

/// Runs the whole reduction for one tile of results.
fn in_registers(
    s: &mut Schedule<'_>,
    stage: &Stage<'_>,
    along: usize,
    lanes: i64,
    is_unrolled: bool,
) -> Result<Vec<LoopHandle>> {
    let vectors = if is_unrolled { VECTORS_IN_FLIGHT / 2 } else { VECTORS_IN_FLIGHT };
    let width = width_for(size_of(s, stage.loops[along]), lanes, vectors);
    let [tiles, lane] = s.split(stage.loops[along], width)?;
    let inner = &stage.loops[along + 1..];
    s.reorder(&[inner, &[lane]].concat())?;
    let write_back = s.cache_write(stage.block, Scope::Local, Some(tiles))?;
    let [stored] = innermost(s, write_back)?;
    s.vectorize(stored)?;
    s.vectorize(lane)?;
    inner.iter().filter(|_| is_unrolled).try_for_each(|&each| s.unroll(each))?;
    // In a copy of each of a few tiles, the guards along the row are constants.
    let is_guarded =
        s.ir().all::<Load>(stage.pattern.block.op()).iter().any(|load| !load.guard(s.ir()).is_empty());
    let is_short = size_of(s, tiles).is_some_and(|tiles| tiles * width <= MAX_COPIED_VECTORS * lanes);
    if is_unrolled && is_guarded && is_short && along > 0 {
        s.unroll(tiles)?;
        return Ok(stage.loops[..along].to_vec());
    }
    Ok([&stage.loops[..along], &[tiles]].concat())
}

fn down_columns(
    s: &mut Schedule<'_>,
    stage: &Stage<'_>,
    along: usize,
    lanes: i64,
) -> Result<Vec<LoopHandle>> {
    let (size, bytes) = (size_of(s, stage.loops[along]), stage.pattern.widest().div_ceil(8) as i64);
    let width = width_for(size, lanes, VECTORS_IN_FLIGHT);
    let [tiles, lane] = s.split(stage.loops[along], width)?;
    let [runs, tile] = s.split(tiles, even_part(size_of(s, tiles), RUN_BYTES / bytes / width))?;
    let (&depth, once) = stage.loops[along + 1..].split_last().expect("it reduces");
    let [rounds, row] = s.split(depth, ROWS_AT_A_TIME)?;
    s.reorder(&[once, &[rounds, tile, row, lane]].concat())?;
    let has_init = stage.pattern.block.init(s.ir()).is_some();
    let init = has_init.then(|| s.decompose_reduction(stage.block, None)).transpose()?;
    let spill = s.cache_write(stage.block, Scope::Local, Some(tile))?;
    // A block that only overwrites its results gets no fetch.
    let last = s.producers(stage.block)?.pop();
    let fetch = last.filter(|&last| s.ir().contains(live_loop(s, tile).op(), live_block(s, last).op()));
    for block in init.into_iter().chain(fetch).chain([stage.block, spill]) {
        let [lane] = innermost(s, block)?;
        s.vectorize(lane)?;
    }
    Ok([&stage.loops[..along], &[runs]].concat())
}

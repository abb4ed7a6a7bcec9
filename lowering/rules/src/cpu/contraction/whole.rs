//! The kernel for a depth that fits in the cache. Sums never leave the registers until they are done.
//! For a convolution, the packed columns are the patches of one block of pixels.
//!
//! ```text
//! parallel over blocks of columns and of rows
//!   pack the columns' operands              the block stays in L2
//!   for each few rows                       they stay in L1, and are packed only if need be
//!     for each panel of columns
//!       run the register tile down the depth, and write it back through the epilogue
//! ```

use super::registers::RegisterTile;
use super::{Kernel, transpose_in_squares, vectorize_innermost};
use crate::cpu::even_part;
use crate::pattern::Subscripts;
use crate::product::no_product;
use crate::steps::{ceil_div, innermost, live_block, live_loop, size_of, written_by};
use terrace_analysis::{own_nest, updates};
use terrace_dialects::tir::Load;
use terrace_ir::{Body, Cond, Result};
use terrace_schedule::{BlockHandle, BufferName, LoopHandle, Schedule};

/// The panels that each few rows should serve. Rows that need no packing can do with one.
const MIN_PANELS: i64 = 4;
const MAX_BLOCK_COLUMNS: i64 = 512;
/// The rows that repay packing a block, and the most that one task takes.
const MIN_BLOCK_ROWS: i64 = 128;
const BLOCK_ROWS: i64 = 512;
/// Threads end together if there are this many tasks.
const TASKS: i64 = 16;
/// The steps of the depth that are unrolled if whole axes make them up, such as a window's.
const MAX_UNROLLED_STEPS: i64 = 9;
/// No tile has more vectors than this. One that is stored across its lanes has more copies, and stays in loops.
const MAX_TILE_COPIES: i64 = 32;
/// A block is read in short runs, which a CPU does not foresee, so it asks for those this far ahead.
const RUNS_AHEAD: i64 = 4;

/// The bytes of a packed block.
fn budget(kernel: &Kernel<'_>) -> i64 {
    kernel.cpu.caches.l2 as i64 / 2
}

/// The depth up to which enough panels fit in a block.
fn max_depth(kernel: &Kernel<'_>, tile: RegisterTile) -> i64 {
    budget(kernel) / (MIN_PANELS * tile.lines * tile.vectors * kernel.lanes * kernel.bytes)
}

fn register_tile(kernel: &Kernel<'_>) -> RegisterTile {
    RegisterTile::best(kernel, kernel.pattern.size(kernel.row()), true)
}

pub(super) fn pays(kernel: &Kernel<'_>) -> Option<Cond> {
    // Slices of a depth of several axes would cost a division for each step.
    let is_window = kernel.wide_depth().len() > 1;
    let depth = if is_window || kernel.has_pairs {
        0.into()
    } else {
        kernel.pattern.volume(kernel.roles.depth.iter().copied())?
    };
    Some(Cond::le(depth, max_depth(kernel, register_tile(kernel))))
}

/// Loops over tiles, cut so that the inner ones run over a block.
struct Blocks {
    tasks: Vec<LoopHandle>,
    tiles: Vec<LoopHandle>,
}

/// Takes loops into the block from the innermost, until it has about `count` tiles.
fn cut(s: &mut Schedule<'_>, loops: &[LoopHandle], mut count: i64) -> Result<Blocks> {
    let mut at = loops.len() - 1;
    while let Some(size) = size_of(s, loops[at]).filter(|&size| at > 0 && size <= count) {
        (at, count) = (at - 1, count / size.max(1));
    }
    let [outer, inner] = s.split(loops[at], even_part(size_of(s, loops[at]), count))?;
    Ok(Blocks { tasks: [&loops[..at], &[outer]].concat(), tiles: [&[inner], &loops[at + 1..]].concat() })
}

fn iterations(s: &Schedule<'_>, loops: &[LoopHandle]) -> Option<i64> {
    loops.iter().try_fold(1i64, |all, &each| all.checked_mul(size_of(s, each)?))
}

/// Whether the register tile can read an operand where it lies.
fn is_ready(ir: &Body, kernel: &Kernel<'_>, read: &Subscripts) -> bool {
    let term = updates(ir, kernel.pattern.block).and_then(|all| ir.defining_op(all.first()?.term));
    let is_factor = |load: Load| {
        load.guard(ir).is_empty() && term.is_some_and(|term| ir.operands(term).contains(&load.result(ir)))
    };
    kernel.runs_deep(read) && ir.cast(read.op).is_some_and(is_factor)
}

pub(super) fn steps(s: &mut Schedule<'_>, kernel: &Kernel<'_>) -> Result<()> {
    let (pattern, roles, tile) = (&kernel.pattern, &kernel.roles, register_tile(kernel));
    let (sum, write_back) = (kernel.product.sum, kernel.product.write_back);
    let ready: Vec<_> =
        kernel.operands().filter(|read| is_ready(s.ir(), kernel, read)).map(|read| read.op).collect();
    let line = roles.columns.iter().copied().rev().nth(1).filter(|_| tile.lines > 1);
    let sizes = [(kernel.row(), tile.rows)].into_iter().chain(line.map(|axis| (axis, tile.lines)));
    let sizes: Vec<_> = sizes.chain([(kernel.column(), tile.vectors * kernel.lanes)]).collect();
    let mut multiples = vec![1; pattern.axes.len()];
    sizes.iter().for_each(|&(axis, size)| multiples[axis] = size);
    let paired = kernel.wide_depth().pop().filter(|_| kernel.has_pairs);
    paired.into_iter().for_each(|axis| multiples[axis] = 2);
    s.pad(sum, &multiples)?;
    kernel.store_along_lanes(s);

    let (mut loops, mut in_tile) = (s.loops(sum)?, Vec::new());
    for &(axis, size) in &sizes {
        let [tiles, inner] = s.split(loops[axis], size)?;
        loops[axis] = tiles;
        in_tile.push(inner);
    }
    if let Some(axis) = paired {
        let (columns, [steps, pair]) = (in_tile.pop().expect("a tile has lanes"), s.split(loops[axis], 2)?);
        loops[axis] = steps;
        in_tile.extend(s.split(columns, kernel.lanes)?.into_iter().chain([pair]));
    }
    let pick = |axes: &[usize]| axes.iter().map(|&axis| loops[axis]).collect::<Vec<_>>();
    let (batch, depth) = (pick(&roles.batch), pick(&roles.depth));
    let [rows, columns] = blocks(s, kernel, tile, [&batch, &pick(&roles.rows), &pick(&roles.columns)])?;
    let tasks = [batch, columns.tasks, rows.tasks].concat();
    // Packed axes follow the loops, so rows that run along the depth are packed as they lie.
    let keeps_rows =
        kernel.operands().filter(|read| read.axes.contains(&kernel.row())).all(|read| kernel.runs_deep(read));
    let (early, late) = in_tile.split_at(usize::from(keeps_rows));
    s.reorder(&[&tasks[..], &rows.tiles, &columns.tiles, early, &depth, late].concat())?;
    s.reverse_compute_at(write_back, columns.tiles[columns.tiles.len() - 1])?;

    let panels = columns.tiles.len();
    let arrange =
        |s: &mut Schedule<'_>, copy, read: &Subscripts| arrange_block(s, kernel, copy, read, panels);
    kernel.pack(s, (kernel.column(), tasks[tasks.len() - 1]), kernel.has_pairs, |_| true, arrange)?;
    let arrange = |s: &mut Schedule<'_>, copy, _: &Subscripts| {
        if kernel.has_pairs && keeps_rows {
            let steps: [_; 2] = innermost(s, copy)?;
            s.fuse(&steps)?;
        }
        vectorize_innermost(s, copy, kernel.lanes)
    };
    let is_wanted = |read: &Subscripts| !ready.contains(&read.op);
    kernel.pack(s, (kernel.row(), rows.tiles[rows.tiles.len() - 1]), kernel.has_pairs, is_wanted, arrange)?;
    s.reorder(&[&depth[..], &in_tile].concat())?;

    let short =
        (1..depth.len()).find(|&at| iterations(s, &depth[at..]).is_some_and(|all| all <= MAX_UNROLLED_STEPS));
    let (unrolled, vector) = in_tile.split_at(in_tile.len() - 1 - usize::from(kernel.has_pairs));
    if kernel.has_pairs {
        let init = s.decompose_reduction(sum, None)?;
        expand_tile(s, init)?;
        s.tensorize(vector[0], format!("pairs_i16_{}", kernel.lanes))?;
    } else {
        s.vectorize(vector[0])?;
    }
    unrolled.iter().chain(&depth[short.unwrap_or(depth.len())..]).try_for_each(|&each| s.unroll(each))?;
    _ = s.attempt(|s| expand_tile(s, write_back));
    kernel.share_among_threads(s, &tasks)
}

/// The blocks of the rows and of the columns, given the loops over the batch and over their tiles.
fn blocks(
    s: &mut Schedule<'_>,
    kernel: &Kernel<'_>,
    tile: RegisterTile,
    [batch, rows, columns]: [&[LoopHandle]; 3],
) -> Result<[Blocks; 2]> {
    let width = tile.lines * tile.vectors * kernel.lanes;
    let depth = kernel.pattern.count(&kernel.roles.depth).unwrap_or(max_depth(kernel, tile)).max(1);
    let fitting =
        (budget(kernel) / depth.saturating_mul(width * kernel.bytes)).min(MAX_BLOCK_COLUMNS / width);
    // More tasks come from narrower blocks first, since shorter ones pack the columns more often.
    let wanted = ceil_div(TASKS, iterations(s, batch).unwrap_or(1).max(1));
    let shared = iterations(s, columns).map_or(fitting, |panels| ceil_div(panels.max(1), wanted));
    let columns = cut(s, columns, shared.max(MIN_PANELS).min(fitting))?;
    let wanted = ceil_div(wanted, iterations(s, &columns.tasks).unwrap_or(TASKS / 2).max(1));
    let shared =
        iterations(s, rows).map_or(BLOCK_ROWS / 2 / tile.rows, |tiles| ceil_div(tiles.max(1), wanted));
    let rows = cut(s, rows, shared.max(ceil_div(MIN_BLOCK_ROWS, tile.rows)))?;
    Ok([rows, columns])
}

fn own_loops(s: &mut Schedule<'_>, block: BlockHandle) -> Result<Vec<LoopHandle>> {
    let (mut loops, found) = (s.loops(block)?, live_block(s, block));
    loops.drain(..loops.len() - own_nest(s.ir(), found).1.len());
    Ok(loops)
}

/// Reads a block of the columns' operand in the order of its storage. Its first loops run over `panels`.
fn arrange_block(
    s: &mut Schedule<'_>,
    kernel: &Kernel<'_>,
    copy: BlockHandle,
    read: &Subscripts,
    panels: usize,
) -> Result<()> {
    let mut loops = own_loops(s, copy)?;
    let (rank, source) = (loops.len(), read.buffer);
    let pair = loops.pop_if(|_| kernel.has_pairs);
    let lane = loops.pop().ok_or_else(no_product)?;
    if let Some(pair) = pair {
        let buffer = written_by(s, copy);
        s.transform_layout(copy, buffer, rank, |at| {
            [&at[..rank - 2], &[&at[rank - 2] * 2 + &at[rank - 1]]].concat()
        })?;
        s.reorder(&[pair, lane])?;
        s.unroll(pair)?;
    }
    let (panels, inner) = loops.split_at(panels.min(loops.len()));
    let (depth, lines) = inner
        .split_at(kernel.roles.depth.iter().filter(|axis| read.axes.contains(axis)).count().min(inner.len()));
    if kernel.runs_deep(read)
        && !read.contiguous.contains(&kernel.column())
        && kernel.roles.columns.len() == 1
    {
        let step = depth.iter().rposition(|&each| size_of(s, each) != Some(1)).ok_or_else(no_product)?;
        return match pair {
            Some(_) => s.vectorize(lane),
            None => transpose_in_squares(s, [depth[step], lane], &depth[step + 1..], kernel.lanes),
        };
    }
    // The points of a window read the same lines of memory.
    let wide = depth.iter().position(|&each| size_of(s, each) != Some(1)).map_or(depth.len(), |at| at + 1);
    let (outer, window) = depth.split_at(if window_is_small(s, &depth[wide..]) { wide } else { depth.len() });
    s.reorder(&[outer, panels, window, lines].concat())?;
    s.vectorize(lane)?;
    if let Some(&step) = outer.last() {
        let buffer = BufferName::of(s.ir(), live_loop(s, step), source);
        _ = s.prefetch(copy, buffer, step, if window.is_empty() { RUNS_AHEAD } else { 1 });
    }
    Ok(())
}

fn window_is_small(s: &Schedule<'_>, loops: &[LoopHandle]) -> bool {
    iterations(s, loops).is_some_and(|points| points <= MAX_UNROLLED_STEPS * MAX_UNROLLED_STEPS)
}

/// Unrolls and vectorizes a block that covers a register tile.
fn expand_tile(s: &mut Schedule<'_>, block: BlockHandle) -> Result<()> {
    let mut loops = own_loops(s, block)?;
    loops.retain(|&each| size_of(s, each) != Some(1));
    let Some((&lane, outer)) = loops.split_last() else { return Ok(()) };
    if iterations(s, outer).is_some_and(|copies| copies <= MAX_TILE_COPIES) {
        outer.iter().try_for_each(|&each| s.unroll(each))?;
    }
    s.vectorize(lane)
}

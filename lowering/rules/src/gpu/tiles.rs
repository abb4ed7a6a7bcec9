//! The kernel of a large product.
//!
//! ```text
//! a block for each tile of the result
//!   for each slice of the depth
//!     all threads copy the operands' slices to shared memory, from registers
//!     all threads start to load the next slices into registers
//!     each thread updates its own squares of the tile
//!   each thread writes its squares back, through the epilogue
//! ```

use super::frame::{Frame, SpareTerms, fetch_together, one_axis_each, runs_deep};
use super::{block_threads, covering, vectorize};
use crate::pattern::Pattern;
use crate::product::{Product, Roles};
use crate::steps::{is_first_read, live_block, pattern_of, size_of, written_by};
use terrace_dialects::tir::{LoopKind, Scope, StrideRule};
use terrace_ir::Result;
use terrace_schedule::{BlockHandle, BufferName, LoopHandle, Schedule, Tail};
use terrace_target::Gpu;

/// The side of the square of results that a thread keeps together: one wide access of f32.
const SQUARE: i64 = 4;
/// Shared memory has 32 banks. Rows that are a square more than that apart start in different ones.
const PADDING: StrideRule = StrideRule { axis: 0, multiple: 32, offset: SQUARE };

const DOWN: [&str; 3] = ["vy", "ty", "row"];
const ACROSS: [&str; 3] = ["vx", "tx", "column"];

/// How one side of the tile is shared out.
#[derive(Clone, Copy, PartialEq)]
struct Side {
    /// A thread's squares lie apart, so that neighbouring threads read neighbouring words.
    virtual_threads: i64,
    threads: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tiles {
    down: Side,
    across: Side,
    depth: i64,
    is_staged: bool,
}

impl Tiles {
    /// The tiles that suit a result of this size, largest first.
    pub(super) fn choices(gpu: &Gpu, bits: usize, height: Option<i64>, width: Option<i64>) -> Vec<Tiles> {
        let threads = if gpu.has_fast_shared { block_threads(gpu) } else { block_threads(gpu).min(64) };
        let side = 1 << (threads.ilog2() / 2);
        let fit = |size: Option<i64>, most: i64| {
            let squares = covering(size.map(|size| (size - 1) / SQUARE + 1), most * side);
            Side { virtual_threads: (squares / side).max(1), threads: squares.min(side) }
        };
        let tiles = |most: i64, depth: i64| Tiles {
            down: fit(height, most),
            across: fit(width, most),
            depth: if gpu.has_fast_shared { depth } else { SQUARE },
            is_staged: gpu.has_fast_shared,
        };
        let (large, small) = (tiles(2, 8), tiles(1, 16));
        let has_room = gpu.registers >= 255 && bits <= 32;
        let is_larger = (large.down, large.across) != (small.down, small.across);
        (has_room && is_larger).then_some(large).into_iter().chain([small]).collect()
    }

    pub(super) fn rows(&self) -> i64 {
        self.down.virtual_threads * self.down.threads * SQUARE
    }

    pub(super) fn columns(&self) -> i64 {
        self.across.virtual_threads * self.across.threads * SQUARE
    }
}

pub(super) fn steps(
    s: &mut Schedule<'_>,
    product: Product,
    pattern: &Pattern,
    roles: &Roles,
    tiles: &Tiles,
) -> Result<()> {
    let deep_reads: Vec<_> =
        pattern.reads.iter().filter(|read| runs_deep(read, roles)).map(|read| read.op).collect();
    let (product @ Product { sum, write_back }, axes @ [row, column, depth]) =
        one_axis_each(s, product, pattern, roles)?;
    let pattern = pattern_of(s, sum)?;
    let sizes = [tiles.rows(), tiles.columns(), covering(pattern.size(depth), tiles.depth)];
    let spare_terms = if tiles.is_staged { SpareTerms::Identity } else { SpareTerms::Guarded };
    let frame = Frame::new(s, product, &pattern, axes, sizes, spare_terms)?;
    let Frame { slice, step, rows, columns, .. } = frame;

    let mut fetches = Vec::new();
    for read in pattern.reads.iter().filter(|read| tiles.is_staged && read.axes.contains(&depth)) {
        let block = live_block(s, sum);
        if is_first_read(s.ir(), block, read) && read.axes.contains(&row) != read.axes.contains(&column) {
            let copy = s.pack(sum, BufferName::of(s.ir(), block, read.buffer), Scope::Shared, Some(slice))?;
            s.storage_align(copy, written_by(s, copy), PADDING)?;
            let threads = [tiles.down.threads, tiles.across.threads];
            fetches.extend(fetch_together(s, copy, read, deep_reads.contains(&read.op), slice, threads)?);
        }
    }

    let down = split_side(s, rows, tiles.down, DOWN)?;
    let across = split_side(s, columns, tiles.across, ACROSS)?;
    s.reorder(&[down[1], across[1], step, down[0], across[0], down[2], across[2]])?;
    mark_squares(s, down, across)?;
    s.decompose_reduction(sum, None)?;
    // A half is rounded at each step. Where that is done in software, the copies take PoCL minutes to build.
    if pattern.writes[0].bits != 16 {
        s.unroll(step)?;
    }
    share_write_back(s, write_back, [row, column], depth, tiles)?;
    if !fetches.is_empty() && size_of(s, slice) != Some(1) {
        _ = s.run_ahead(&fetches, slice, 1, true);
    }
    frame.bind(s)
}

/// The loops over a side's virtual threads, its threads, and one square.
fn split_side(
    s: &mut Schedule<'_>,
    each: LoopHandle,
    side: Side,
    names: [&str; 3],
) -> Result<[LoopHandle; 3]> {
    let parts = s.split_into(each, &[side.threads.into(), SQUARE.into()], Tail::Guard)?;
    let parts = [parts[0], parts[1], parts[2]];
    s.name_loops(parts, names);
    Ok(parts)
}

fn mark_squares(s: &mut Schedule<'_>, down: [LoopHandle; 3], across: [LoopHandle; 3]) -> Result<()> {
    s.bind(down[1], LoopKind::ThreadY)?;
    s.bind(across[1], LoopKind::ThreadX)?;
    for each in [down[0], across[0]] {
        if size_of(s, each) != Some(1) {
            s.bind(each, LoopKind::VirtualThread)?;
        }
    }
    s.unroll(down[2])?;
    vectorize(s, across[2])
}

/// Gives each element of the write-back to the thread that summed it.
fn share_write_back(
    s: &mut Schedule<'_>,
    write_back: BlockHandle,
    [row, column]: [usize; 2],
    spatial_axes: usize,
    tiles: &Tiles,
) -> Result<()> {
    let loops = s.loops(write_back)?;
    let own = &loops[loops.len() - spatial_axes..];
    let down = split_side(s, own[row], tiles.down, DOWN)?;
    let across = split_side(s, own[column], tiles.across, ACROSS)?;
    s.reorder(&[down[1], across[1], down[0], across[0], down[2], across[2]])?;
    mark_squares(s, down, across)
}

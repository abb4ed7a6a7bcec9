//! The rule for maps that read along one axis and write along another. A square goes through shared
//! memory, so that neighbouring threads touch neighbouring words on both sides.

use super::{WARP, bind_grid, block_threads};
use crate::pattern::{Pattern, Subscripts};
use crate::steps::written_by;
use crate::steps::{handle_of, innermost, is_first_read};
use terrace_dialects::tir::{LoopKind, Scope, StrideRule};
use terrace_ir::Result;
use terrace_schedule::{BufferName, LoopHandle, Schedule};
use terrace_target::Gpu;

/// With a shorter side, the caches do as well.
const MIN_SIDE: i64 = 8;
/// Rows that are one more than the banks apart put a column in all of them.
const PADDING: StrideRule = StrideRule { axis: 0, multiple: WARP, offset: 1 };
/// The most squares that one block keeps.
const MAX_SQUARES: usize = 3;

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Option<Result<()>> {
    (pattern.is_map() && gpu.has_fast_shared && block_threads(gpu) >= WARP && pattern.widest() <= 64)
        .then_some(())?;
    let ([read, written], reads) = pattern.crossing(MIN_SIDE)?;
    Some(steps(s, pattern, [read, written], &reads[..reads.len().min(MAX_SQUARES)], gpu))
}

fn steps(
    s: &mut Schedule<'_>,
    pattern: &Pattern,
    sides: [usize; 2],
    reads: &[&Subscripts],
    gpu: &Gpu,
) -> Result<()> {
    let map = handle_of(s, pattern.block)?;
    let mut grid = s.loops(map)?;
    let [[tile_row, row], [tile_column, column]] =
        [s.split(grid[sides[0]], WARP)?, s.split(grid[sides[1]], WARP)?];
    (grid[sides[0]], grid[sides[1]]) = (tile_row, tile_column);
    s.reorder(&[&grid[..], &[row, column]].concat())?;
    // Fused first, since a square is made inside the loop.
    let square = s.fuse(&grid)?;
    for read in reads {
        if is_first_read(s.ir(), pattern.block, read) {
            let source = BufferName::of(s.ir(), pattern.block, read.buffer);
            let copy = s.pack(map, source, Scope::Shared, Some(square))?;
            s.storage_align(copy, written_by(s, copy), PADDING)?;
            let [row, column] = innermost(s, copy)?;
            s.reorder(&[column, row])?;
            share_square(s, column, row, gpu)?;
        }
    }
    share_square(s, row, column, gpu)?;
    bind_grid(s, &[square], LoopKind::BlockX)
}

fn share_square(s: &mut Schedule<'_>, outer: LoopHandle, inner: LoopHandle, gpu: &Gpu) -> Result<()> {
    let [round, down] = s.split(outer, block_threads(gpu) / WARP)?;
    s.reorder(&[down, inner, round])?;
    s.bind(down, LoopKind::ThreadY)?;
    s.bind(inner, LoopKind::ThreadX)?;
    s.unroll(round)
}

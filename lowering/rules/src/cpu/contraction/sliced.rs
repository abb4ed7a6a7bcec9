//! The kernels that take the depth in slices, and keep their sums in the cache between them.
//!
//! ```text
//! parallel over tiles of the result
//!   for each slice of the depth
//!     pack the columns' operands            the slice stays in L2 or L3
//!     for each band of rows
//!       pack the rows' operands             the band stays in L2
//!       for each panel of columns           the panel stays in L1
//!         for each few rows: run the register tile down the slice
//!   write the tile back, through the epilogue
//! ```
//!
//! With a few rows, the columns' operands are not packed but streamed, in thin slices of long runs.

use super::registers::RegisterTile;
use super::{Kernel, transpose_in_squares, vectorize_innermost};
use crate::cpu::even_part;
use crate::pattern::Subscripts;
use crate::steps::{ceil_div, innermost};
use terrace_dialects::tir::Scope;
use terrace_ir::{Cond, Result};
use terrace_schedule::{BlockHandle, Schedule};

/// The greatest tile of the result. Larger ones pack each operand fewer times; smaller ones share
/// out more evenly among threads.
const TILE_ROWS: i64 = 360;
const TILE_COLUMNS: i64 = 256;
/// Up to this many rows, streaming pays.
const FEW_ROWS: i64 = 16;
/// The rows of a register tile when their number is not known, the runs that are streamed at a time,
/// and the bytes of each.
const STREAMED_ROWS: i64 = 4;
const STREAMS: i64 = 8;
const RUN_BYTES: i64 = 2048;
const MIN_TASKS: i64 = 4;

/// Sizes that follow from the vector unit and the caches.
struct Tiles {
    /// The register tile, in elements.
    rows: i64,
    columns: i64,
    /// The depth of a slice.
    depth: i64,
    /// Register tiles in a band, bands in a tile of the result, and panels in that tile.
    band: i64,
    bands: i64,
    panels: i64,
    packs_columns: bool,
}

/// How many parts of this size there are, where that is known.
fn parts(total: Option<i64>, size: i64) -> Option<i64> {
    total.map(|total| ceil_div(total.max(1), size))
}

pub(super) fn packed(s: &mut Schedule<'_>, kernel: &Kernel<'_>) -> Result<()> {
    let [height, width] = [kernel.row(), kernel.column()].map(|axis| kernel.pattern.size(axis));
    let RegisterTile { rows, vectors, .. } = RegisterTile::best(kernel, height, false);
    let (columns, caches) = (vectors * kernel.lanes, kernel.cpu.caches);
    let slice = (caches.l1 as i64 / 2 / (columns * kernel.bytes)).clamp(256, 512);
    let depth =
        ceil_div(even_part(kernel.pattern.count(&kernel.roles.depth), slice), kernel.lanes) * kernel.lanes;
    let band = even_part(parts(height, rows), (caches.l2 as i64 / 8 / (slice * kernel.bytes * rows)).min(12));
    let bands = even_part(parts(height, band * rows), TILE_ROWS / (band * rows));
    let panels = even_part(parts(width, columns), TILE_COLUMNS / columns);
    steps(s, kernel, &Tiles { rows, columns, depth, band, bands, panels, packs_columns: true })
}

pub(super) fn streaming_pays(kernel: &Kernel<'_>) -> Option<Cond> {
    let (column, roles) = (kernel.column(), &kernel.roles);
    let is_streamed = |read: &Subscripts| read.contiguous.contains(&column) || !read.axes.contains(&column);
    let is_matrix = [&roles.rows, &roles.columns, &kernel.wide_depth()].iter().all(|axes| axes.len() == 1);
    let is_wide = kernel.pattern.size(column).is_none_or(|size| size * kernel.bytes >= RUN_BYTES / 4);
    (is_matrix && is_wide && kernel.operands().all(is_streamed))
        .then(|| Cond::le(&kernel.pattern.axes[kernel.row()].extent, FEW_ROWS))
}

pub(super) fn streaming(s: &mut Schedule<'_>, kernel: &Kernel<'_>) -> Result<()> {
    let [height, width] = [kernel.row(), kernel.column()].map(|axis| kernel.pattern.size(axis));
    let RegisterTile { rows, vectors, .. } =
        RegisterTile::best(kernel, height.or(Some(STREAMED_ROWS)), false);
    let (columns, band) = (vectors * kernel.lanes, ceil_div(height.unwrap_or(FEW_ROWS), rows));
    let longest = RUN_BYTES / kernel.bytes / columns;
    let panels =
        even_part(parts(width, columns), parts(width, columns * MIN_TASKS).unwrap_or(longest).min(longest));
    steps(s, kernel, &Tiles { rows, columns, depth: STREAMS, band, bands: 1, panels, packs_columns: false })
}

fn steps(s: &mut Schedule<'_>, kernel: &Kernel<'_>, tiles: &Tiles) -> Result<()> {
    let (product, write_back) = (kernel.product.sum, kernel.product.write_back);
    let roles = kernel.roles.clone().narrowed();
    let mut multiples = vec![1; kernel.pattern.axes.len()];
    (multiples[kernel.row()], multiples[kernel.column()]) = (tiles.rows, tiles.columns);
    s.pad(product, &multiples)?;
    kernel.store_along_lanes(s);

    let loops = s.loops(product)?;
    let pick = |axes: &[usize]| axes.iter().map(|&axis| loops[axis]).collect::<Vec<_>>();
    let [row_tiles, row] = s.split(loops[kernel.row()], tiles.rows)?;
    let [row_bands, few_rows] = s.split(row_tiles, tiles.band)?;
    let [tile_row, band] = s.split(row_bands, tiles.bands)?;
    let [column_tiles, column] = s.split(loops[kernel.column()], tiles.columns)?;
    let [tile_column, panel] = s.split(column_tiles, tiles.panels)?;
    let depth = s.fuse(&pick(&roles.depth))?;
    let [slice, step] = s.split(depth, tiles.depth)?;
    let outer = [pick(&roles.batch), vec![tile_row, tile_column]].concat();
    // Packed axes follow the loops, so rows that run along the depth are packed as they lie.
    let keeps_rows =
        kernel.operands().filter(|read| read.axes.contains(&kernel.row())).all(|read| kernel.runs_deep(read));
    let inner = if keeps_rows { [row, step, column] } else { [step, row, column] };
    s.reorder(&[&outer[..], &[slice, band, panel, few_rows], &inner].concat())?;
    s.reverse_compute_at(write_back, tile_column)?;

    let arrange_panels = |s: &mut Schedule<'_>, copy: BlockHandle, read: &Subscripts| {
        let [panel, step, column] = innermost(s, copy)?;
        if kernel.runs_deep(read) && roles.depth.len() == 1 {
            return transpose_in_squares(s, [step, column], &[], kernel.lanes);
        }
        s.reorder(&[step, panel])?;
        s.vectorize(column)
    };
    kernel.pack(s, (kernel.column(), slice), false, |_| tiles.packs_columns, arrange_panels)?;
    kernel.pack(
        s,
        (kernel.row(), band),
        false,
        |_| true,
        |s, copy, _| vectorize_innermost(s, copy, kernel.lanes),
    )?;
    if keeps_rows {
        s.reorder(&[step, row])?;
    }
    let init = s.decompose_reduction(product, None)?;
    vectorize_innermost(s, init, tiles.columns)?;
    let spill = s.cache_write(product, Scope::Local, Some(few_rows))?;
    let fetch = s.producers(product)?.pop().expect("the fetch is the last block to precede it");
    for block in [fetch, product, spill] {
        let [row, column] = innermost(s, block)?;
        s.unroll(row)?;
        s.vectorize(column)?;
    }
    _ = s.attempt(|s| vectorize_innermost(s, write_back, kernel.lanes));
    kernel.share_among_threads(s, &outer)
}

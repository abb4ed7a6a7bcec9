//! The rule for contractions: reductions in which some operands do not depend on one spatial axis,
//! and the others do not depend on another. Those two are the rows and the columns of a product.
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

use super::{lanes, share_among_threads};
use crate::fusion::{absorb_epilogue, absorb_producers};
use crate::pattern::{Pattern, Subscripts};
use crate::steps::{ceil_div, continues_from_output, handle_of, innermost, is_first_read, start_afresh};
use terrace_analysis::updates;
use terrace_dialects::tir::{AxisKind, Scope};
use terrace_ir::{Body, Result};
use terrace_schedule::{BlockHandle, BufferName, Schedule};
use terrace_target::Cpu;

/// Below this many multiply-adds, packing does not pay.
const MIN_WORK: i64 = 1 << 12;
const MIN_PARALLEL_WORK: i64 = 1 << 19;
/// The greatest tile of the result. Larger ones pack each operand fewer times; smaller ones share
/// out more evenly among threads.
const TILE_ROWS: i64 = 360;
const TILE_COLUMNS: i64 = 256;

pub(super) fn schedule(schedule: &mut Schedule<'_>, pattern: &Pattern, cpu: &Cpu) -> Option<Result<()>> {
    let roles = Roles::of(schedule.ir(), pattern)?;
    if continues_from_output(schedule.ir(), pattern) {
        return match start_afresh(schedule, pattern) {
            Ok(partial) => self::schedule(schedule, &partial, cpu),
            Err(refusal) => Some(Err(refusal)),
        };
    }
    Some(steps(schedule, pattern, &roles, &Tiles::new(pattern, &roles, cpu)))
}

/// The positions of a contraction's axes.
struct Roles {
    row: usize,
    column: usize,
    batch: Vec<usize>,
    depth: Vec<usize>,
}

impl Roles {
    fn of(ir: &Body, pattern: &Pattern) -> Option<Roles> {
        let ([_], [output]) = (&updates(ir, pattern.block)?[..], &pattern.writes[..]) else { return None };
        (output.bits <= 64 && pattern.work().is_none_or(|work| work >= MIN_WORK)).then_some(())?;
        let (spatial, depth) = (pattern.positions(AxisKind::Spatial), pattern.positions(AxisKind::Reduce));
        let users = |axis: usize| pattern.reads.iter().filter(move |read| read.axes.contains(&axis));
        let are_apart = |&(column, row): &(usize, usize)| {
            users(row).count() > 0
                && users(column).count() > 0
                && users(column).all(|read| !read.axes.contains(&row))
        };
        // Lanes go along the axis that the result is stored in, unless another fills them better.
        let length = |axis: usize| pattern.size(axis).map_or(16, |size| size.min(16));
        let merit = |&(column, row): &(usize, usize)| {
            (length(column), output.contiguous.contains(&column), length(row), column, row)
        };
        // With one row or one column no element of the matrix is used twice, so packing cannot pay.
        let wide = pattern.wide_spatial_axes();
        let (column, row) = itertools::iproduct!(wide.clone(), wide).filter(are_apart).max_by_key(merit)?;
        Some(Roles {
            row,
            column,
            batch: spatial.into_iter().filter(|axis| ![row, column].contains(axis)).collect(),
            depth,
        })
    }
}

/// Sizes that follow from the vector unit and the caches.
struct Tiles {
    lanes: i64,
    /// The register tile, in elements.
    rows: i64,
    columns: i64,
    /// The depth of a slice.
    depth: i64,
    /// Register tiles in a band, bands in a tile of the result, and panels in that tile.
    band: i64,
    bands: i64,
    panels: i64,
    is_parallel: bool,
}

/// The size, at most `limit`, of the fewest equal parts that cover `total`, where that is known.
fn even_part(total: Option<i64>, limit: i64) -> i64 {
    let limit = limit.max(1);
    total.filter(|&total| total > 0).map_or(limit, |total| ceil_div(total, ceil_div(total, limit)))
}

impl Tiles {
    fn new(pattern: &Pattern, roles: &Roles, cpu: &Cpu) -> Tiles {
        let bits = pattern.writes[0].bits.next_power_of_two().max(8);
        let (lanes, bytes, registers) = (lanes(cpu, bits), bits as i64 / 8, cpu.vector_registers() as i64);
        let [height, width] = [roles.row, roles.column].map(|axis| pattern.size(axis));
        // Beside the accumulators: a register for each vector of a row of the panel, one for the
        // broadcast, and one for a product.
        let vectors = even_part(width.map(|width| ceil_div(width.max(1), lanes)), registers / 8);
        let rows = even_part(height, ((registers - vectors - 2) / vectors).min(8));
        let columns = vectors * lanes;
        let total_depth =
            roles.depth.iter().try_fold(1i64, |all, &axis| all.checked_mul(pattern.size(axis)?));
        let (l1, l2) = (cpu.caches.l1 as i64, cpu.caches.l2 as i64);
        let slice = (l1 / 2 / (columns * bytes)).clamp(256, 512);
        let depth = ceil_div(even_part(total_depth, slice), lanes) * lanes;
        let row_tiles = height.map(|height| ceil_div(height.max(1), rows));
        let band = even_part(row_tiles, (l2 / 8 / (slice * bytes * rows)).min(12));
        let bands = even_part(row_tiles.map(|tiles| ceil_div(tiles, band)), TILE_ROWS / (band * rows));
        let panels = even_part(width.map(|width| ceil_div(width.max(1), columns)), TILE_COLUMNS / columns);
        Tiles {
            lanes,
            rows,
            columns,
            depth,
            band,
            bands,
            panels,
            is_parallel: pattern.work().is_none_or(|work| work >= MIN_PARALLEL_WORK),
        }
    }
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, roles: &Roles, tiles: &Tiles) -> Result<()> {
    let product = handle_of(s, pattern.block)?;
    let operands = absorb_producers(s, product, pattern)?;
    let write_back = s.cache_write(product, Scope::Global, None)?;
    absorb_epilogue(s, write_back);
    let mut multiples = vec![1; pattern.axes.len()];
    (multiples[roles.row], multiples[roles.column]) = (tiles.rows, tiles.columns);
    s.pad(product, &multiples)?;

    let loops = s.loops(product)?;
    let pick = |axes: &[usize]| axes.iter().map(|&axis| loops[axis]).collect::<Vec<_>>();
    let [row_tiles, row] = s.split(loops[roles.row], tiles.rows)?;
    let [row_bands, few_rows] = s.split(row_tiles, tiles.band)?;
    let [tile_row, band] = s.split(row_bands, tiles.bands)?;
    let [column_tiles, column] = s.split(loops[roles.column], tiles.columns)?;
    let [tile_column, panel] = s.split(column_tiles, tiles.panels)?;
    let depth = s.fuse(&pick(&roles.depth))?;
    let [slice, step] = s.split(depth, tiles.depth)?;
    let outer = [pick(&roles.batch), vec![tile_row, tile_column]].concat();
    // Packed axes follow the loops, so rows that run along the depth are packed as they lie.
    let runs_deep = |read: &Subscripts| roles.depth.last().is_some_and(|axis| read.contiguous.contains(axis));
    let keeps_rows = operands.reads.iter().filter(|read| read.axes.contains(&roles.row)).all(runs_deep);
    let inner = if keeps_rows { [row, step, column] } else { [step, row, column] };
    s.reorder(&[&outer[..], &[slice, band, panel, few_rows], &inner].concat())?;
    s.reverse_compute_at(write_back, tile_column)?;

    for read in operands.reads.iter().filter(|read| read.axes.iter().any(|axis| roles.depth.contains(axis))) {
        let block = s.block_of(product).expect("no step consumes it");
        if !is_first_read(s.ir(), block, read) {
            continue;
        }
        let buffer = BufferName::of(s.ir(), block, read.buffer);
        if read.axes.contains(&roles.column) {
            let copy = s.pack(product, buffer, Scope::Global, Some(slice))?;
            _ = s.attempt(|s| schedule_panels(s, copy, runs_deep(read) && roles.depth.len() == 1, tiles));
        } else if read.axes.contains(&roles.row) {
            let copy = s.pack(product, buffer, Scope::Global, Some(band))?;
            _ = s.attempt(|s| vectorize_innermost(s, copy, tiles.lanes));
        }
    }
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
    _ = s.attempt(|s| vectorize_innermost(s, write_back, tiles.lanes));
    if tiles.is_parallel {
        share_among_threads(s, &outer)?;
    }
    Ok(())
}

fn vectorize_innermost(s: &mut Schedule<'_>, block: BlockHandle, lanes: i64) -> Result<()> {
    let [last] = innermost(s, block)?;
    let extent = s.loop_of(last).and_then(|each| each.extent(s.ir()).as_constant());
    let lane = if extent.is_some_and(|extent| extent <= lanes) { last } else { s.split(last, lanes)?[1] };
    s.vectorize(lane)
}

/// Reads a slice of the columns' operand in storage order: row by row, or else as squares that are
/// transposed in registers.
fn schedule_panels(
    s: &mut Schedule<'_>,
    copy: BlockHandle,
    is_transposed: bool,
    tiles: &Tiles,
) -> Result<()> {
    let [panel, step, column] = innermost(s, copy)?;
    if !is_transposed {
        s.reorder(&[step, panel])?;
        return s.vectorize(column);
    }
    let side = tiles.lanes.min(8);
    let ([steps, step], [columns, column]) = (s.split(step, side)?, s.split(column, side)?);
    s.reorder(&[columns, steps, step, column])?;
    s.unroll(step)?;
    s.vectorize(column)
}

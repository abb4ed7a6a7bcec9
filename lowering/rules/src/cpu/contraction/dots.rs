//! The kernel for a few rows whose operands all run along the depth. Nothing is packed: the lanes
//! take neighbouring steps of the depth, and are added up at the end.
//!
//! ```text
//! parallel over blocks of columns
//!   for each few columns                  they stay in L1, and come from memory once
//!     for each few rows: run the register tile down the whole depth
//!   write the block back, through the epilogue
//! ```

use super::{Kernel, vectorize_innermost};
use crate::cpu::even_part;
use crate::steps::ceil_div;
use terrace_ir::{Cond, Result};
use terrace_schedule::{Schedule, Tail};

/// With more rows, packing costs less than the extra loads do.
pub(super) const MAX_ROWS: i64 = 48;
/// A shorter depth, in vectors, does not repay adding up the lanes.
const MIN_DEPTH: i64 = 16;
const TILE_COLUMNS: i64 = 4;
const BLOCK_COLUMNS: i64 = 64;

pub(super) fn pays(kernel: &Kernel<'_>, max_rows: i64) -> Option<Cond> {
    let [depth] = kernel.wide_depth()[..] else { return None };
    let is_deep = kernel.pattern.size(depth).is_none_or(|size| size >= MIN_DEPTH * kernel.lanes);
    (is_deep && kernel.operands().all(|read| kernel.runs_deep(read))).then_some(())?;
    Some(Cond::le(kernel.pattern.volume(short_side_first(kernel)[0].iter().copied())?, max_rows))
}

/// The two sides are alike here, so columns that are known to be the fewer count as the rows.
fn short_side_first<'a>(kernel: &'a Kernel<'_>) -> [&'a [usize]; 2] {
    let sides = [&kernel.roles.rows[..], &kernel.roles.columns];
    let [rows, columns] = sides.map(|axes| kernel.pattern.count(axes).filter(|&count| count <= MAX_ROWS));
    if columns.is_some_and(|columns| rows.is_none_or(|rows| columns < rows)) {
        [sides[1], sides[0]]
    } else {
        sides
    }
}

pub(super) fn steps(s: &mut Schedule<'_>, kernel: &Kernel<'_>) -> Result<()> {
    let (pattern, sum, loops) = (&kernel.pattern, kernel.product.sum, s.loops(kernel.product.sum)?);
    let pick = |axes: &[usize]| axes.iter().map(|&axis| loops[axis]).collect::<Vec<_>>();
    let [(&row, outer_rows), (&column, outer_columns)] =
        short_side_first(kernel).map(|axes| axes.split_last().expect("a side has an axis"));
    // Beside the sums: a vector for each row, and one for a column.
    let fitting = (kernel.cpu.vector_registers() as i64 - 1) / (TILE_COLUMNS + 1);
    let rows = even_part(pattern.size(row), pattern.most(s.ir(), &[row]).unwrap_or(fitting).min(fitting));
    let [row_tiles, row] = s.split(loops[row], rows)?;
    // A tile's columns lie apart, so that each goes on in memory where the last tile's ended.
    let tiles = pattern.size(column).map(|size| ceil_div(size.max(1), TILE_COLUMNS));
    let factors = [TILE_COLUMNS.into(), even_part(tiles, BLOCK_COLUMNS / TILE_COLUMNS).into()];
    let [block, column, column_tiles] = s.split_into(loops[column], &factors, Tail::Guard)?[..] else {
        unreachable!("two factors make three loops")
    };
    let (mut depth, along) = (pick(&kernel.roles.depth), loops[kernel.wide_depth()[0]]);
    depth.retain(|&each| each != along);
    let [steps, lane] = s.split(along, kernel.lanes)?;
    let tasks = [pick(&kernel.roles.batch), pick(outer_columns), vec![block]].concat();
    let tiles = [vec![column_tiles], pick(outer_rows), vec![row_tiles]].concat();
    s.reorder(&[&tasks[..], &tiles, &depth, &[steps, column, row, lane]].concat())?;
    s.reverse_compute_at(kernel.product.write_back, block)?;
    s.rfactor(lane)?;
    s.unroll(column)?;
    s.unroll(row)?;
    s.vectorize(lane)?;
    let combining = s.loops(sum)?;
    combining[tasks.len() + tiles.len()..][..2].iter().try_for_each(|&each| s.unroll(each))?;
    _ = s.attempt(|s| vectorize_innermost(s, kernel.product.write_back, kernel.lanes));
    kernel.share_among_threads(s, &tasks)
}

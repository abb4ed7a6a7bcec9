//! What the kernels of large products share: tiles, slices, and the copies of the operands' slices.

use super::{bind_grid, lanes, vectorize};
use crate::pattern::{Pattern, Subscripts};
use crate::product::{Product, Roles};
use crate::steps::{innermost, live_block, size_of, written_by};
use terrace_dialects::tir::{LoopKind, Scope};
use terrace_ir::Result;
use terrace_schedule::{BlockHandle, BufferName, LoopHandle, Schedule, Tail};

/// Whether an operand is stored along the depth.
pub(super) fn runs_deep(read: &Subscripts, roles: &Roles) -> bool {
    roles.depth.last().is_some_and(|axis| read.contiguous.contains(axis))
}

/// What becomes of the terms of a slice that lie past the depth.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SpareTerms {
    Guarded,
    Identity,
    Zeros,
}

/// The loops of a product that has been cut into tiles and slices, with its write-back after each tile.
pub(super) struct Frame {
    /// Over the rows of tiles, their columns, and then the batch.
    grid: Vec<LoopHandle>,
    pub(super) slice: LoopHandle,
    pub(super) step: LoopHandle,
    pub(super) rows: LoopHandle,
    pub(super) columns: LoopHandle,
}

impl Frame {
    /// `sizes` are those of one slice of a tile along the three axes.
    pub(super) fn new(
        s: &mut Schedule<'_>,
        Product { sum, write_back }: Product,
        pattern: &Pattern,
        [row, column, depth]: [usize; 3],
        sizes: [i64; 3],
        spare_terms: SpareTerms,
    ) -> Result<Frame> {
        let mut multiples = vec![1; pattern.axes.len()];
        (multiples[row], multiples[column]) = (sizes[0], sizes[1]);
        multiples[depth] = if spare_terms == SpareTerms::Guarded { 1 } else { sizes[2] };
        if spare_terms == SpareTerms::Zeros {
            s.pad_with_zeros(sum, &multiples)
        } else {
            s.pad(sum, &multiples)
        }?;

        let loops = s.loops(sum)?;
        let [tile_row, rows] = s.split(loops[row], sizes[0])?;
        s.name_loops([tile_row, rows], ["tile_row", "row"]);
        let [tile_column, columns] = s.split(loops[column], sizes[1])?;
        s.name_loops([tile_column, columns], ["tile_column", "column"]);
        let [slice, step] = s.split(loops[depth], sizes[2])?;
        s.name_loops([slice, step], ["slice", "step"]);
        let batch = (0..depth).filter(|axis| ![row, column].contains(axis)).map(|axis| loops[axis]);
        let grid: Vec<_> = [tile_row, tile_column].into_iter().chain(batch).collect();
        s.reorder(&[&grid[..], &[slice, step, rows, columns]].concat())?;
        s.reverse_compute_at(write_back, grid[grid.len() - 1])?;
        Ok(Frame { grid, slice, step, rows, columns })
    }

    pub(super) fn bind(&self, s: &mut Schedule<'_>) -> Result<()> {
        s.bind(self.grid[1], LoopKind::BlockX)?;
        s.bind(self.grid[0], LoopKind::BlockY)?;
        let batch = &self.grid[2..];
        if batch.iter().all(|&each| size_of(s, each) == Some(1)) {
            Ok(())
        } else {
            bind_grid(s, batch, LoopKind::BlockZ)
        }
    }
}

/// Makes the rows, the columns and the depth one axis each, and returns their positions.
pub(super) fn one_axis_each(
    s: &mut Schedule<'_>,
    product: Product,
    pattern: &Pattern,
    roles: &Roles,
) -> Result<(Product, [usize; 3])> {
    if let ([row], [column], [depth]) = (&roles.rows[..], &roles.columns[..], &roles.depth[..]) {
        return Ok((product, [*row, *column, *depth]));
    }
    let loops = s.loops(product.sum)?;
    let groups = [&roles.batch, &roles.rows, &roles.columns, &roles.depth];
    let groups = groups.map(|axes| axes.iter().map(|&axis| loops[axis]).collect::<Vec<_>>());
    s.reorder(&groups.concat())?;
    groups[1..].iter().try_for_each(|group| s.fuse(group).map(drop))?;
    s.rebind(product.sum)?;
    let write_back =
        s.reindex(product.sum, BufferName::of(s.ir(), pattern.block, pattern.writes[0].buffer))?;
    s.reverse_compute_inline(product.write_back)?;
    let result = written_by(s, product.sum);
    s.set_scope(product.sum, result, Scope::Local)?;
    let first = roles.batch.len();
    Ok((Product { sum: product.sum, write_back }, [first, first + 1, first + 2]))
}

/// Shares the copy of a slice among all threads, in the order in which the operand is stored, which
/// `crosses` that of the tile or not. Returns the block that loads it into registers first, where there can be one.
pub(super) fn fetch_together(
    s: &mut Schedule<'_>,
    copy: BlockHandle,
    read: &Subscripts,
    crosses: bool,
    slice: LoopHandle,
    [down, across]: [i64; 2],
) -> Result<Option<BlockHandle>> {
    let [first, second] = innermost(s, copy)?;
    let [outer, inner] = if crosses { [second, first] } else { [first, second] };
    s.reorder(&[outer, inner])?;
    let [height, length] = [outer, inner].map(|each| size_of(s, each).expect("a tile has a fixed size"));
    let threads = down * across;
    let [pieces, lane] =
        s.split(inner, lanes(read.bits).min(length).min((height * length / threads).max(1)))?;
    s.name_loops([pieces, lane], ["piece", "lane"]);
    let all = s.fuse(&[outer, pieces])?;
    let shares = s.split_into(all, &[down.into(), across.into()], Tail::Guard)?;
    s.name_loops([shares[0], shares[1], shares[2]], ["round", "ty", "tx"]);
    s.reorder(&[shares[1], shares[2], shares[0]])?;
    let mark = |s: &mut Schedule<'_>, [down, across, round, lane]: [LoopHandle; 4]| {
        s.bind(down, LoopKind::ThreadY)?;
        s.bind(across, LoopKind::ThreadX)?;
        s.unroll(round)?;
        vectorize(s, lane)
    };
    let source = BufferName::of(s.ir(), live_block(s, copy), read.buffer);
    let load = s.attempt(|s| {
        let load = s.pack_raw(copy, source, slice)?;
        let own = innermost(s, load)?;
        mark(s, own).map(|()| load)
    });
    mark(s, [shares[1], shares[2], shares[0], lane])?;
    Ok(load.ok())
}

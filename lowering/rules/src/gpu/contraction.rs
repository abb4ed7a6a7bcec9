//! The rule for contractions: products, batched or not, and convolutions, which are products whose
//! rows, columns and depth are each several axes. It chooses among kernels, at run time if need be.

use super::rows;
use super::spread::{in_parts, start_afresh};
use super::tiles::{self, Tiles, written_by};
use crate::fusion::{absorb_epilogue, absorb_producers};
use crate::pattern::Pattern;
use crate::steps::{ceil_div, continues_from_output, handle_of, pattern_of};
use terrace_analysis::updates;
use terrace_dialects::tir::{AxisKind, Scope};
use terrace_ir::{Atom, Body, Cond, Diagnostic, Expr, Result};
use terrace_schedule::{BlockHandle, Schedule};
use terrace_target::Gpu;

/// Below this many multiply-adds, tiles do not pay.
const MIN_WORK: i64 = 1 << 12;
/// Up to this many rows, reading the matrix is all that a product costs.
const FEW_ROWS: i64 = 8;
/// The least depth that is worth sharing among threads.
const MIN_SHARED_DEPTH: i64 = 64;

/// Smaller products of a batch get a thread for each result.
const MIN_BATCHED_RESULTS: i64 = 256;
/// The fewest filters in a group that make tiles worthwhile.
const MIN_GROUP: i64 = 8;
const SMALL_TILE: i64 = 64;
/// The least depth of one part of a product, and the run of it that is contiguous.
const MIN_PART_DEPTH: i64 = 1024;
const PART_RUN: i64 = 64;

/// The positions of a contraction's axes. No operand depends on both a row and a column axis.
pub(super) struct Roles {
    pub(super) batch: Vec<usize>,
    pub(super) rows: Vec<usize>,
    /// They include the axis that the result is stored along, if any does.
    pub(super) columns: Vec<usize>,
    pub(super) depth: Vec<usize>,
}

impl Roles {
    pub(super) fn of(ir: &Body, pattern: &Pattern) -> Option<Roles> {
        let ([_], [output]) = (&updates(ir, pattern.block)?[..], &pattern.writes[..]) else { return None };
        let (wide, depth) = (pattern.wide_spatial_axes(), pattern.positions(AxisKind::Reduce));
        let operands =
            || pattern.reads.iter().filter(|read| read.axes.iter().any(|axis| depth.contains(axis)));
        let users = |axis: usize| operands().map(|read| read.axes.contains(&axis)).collect::<Vec<_>>();
        let are_apart = |&(column, row): &(usize, usize)| {
            let (across, down) = (users(column), users(row));
            across.contains(&true) && down.contains(&true) && across.iter().zip(down).all(|(&a, b)| !(a && b))
        };
        let merit = |&(column, row): &(usize, usize)| (output.contiguous.contains(&column), column, row);
        let pairs = itertools::iproduct!(wide.clone(), wide.clone());
        let (column, row) = pairs.filter(are_apart).max_by_key(merit)?;
        let like = |axis: usize| wide.iter().copied().filter(|&other| users(other) == users(axis)).collect();
        let (rows, columns): (Vec<_>, Vec<_>) = (like(row), like(column));
        let mut batch = pattern.positions(AxisKind::Spatial);
        batch.retain(|axis| !rows.contains(axis) && !columns.contains(axis));
        Some(Roles { batch, rows, columns, depth: depth.clone() })
    }

    /// With only the innermost axis of the rows and of the columns, and the others as batch axes.
    fn narrowed(mut self) -> Roles {
        for group in [&mut self.rows, &mut self.columns] {
            self.batch.extend(group.drain(..group.len() - 1));
        }
        self
    }
}

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Option<Result<()>> {
    (pattern.widest() <= 64 && pattern.work().is_none_or(|work| work >= MIN_WORK)).then_some(())?;
    if let Some((axis, group)) = grouped_axis(s.ir(), pattern) {
        // A block that is no product even then is left as it was.
        let outcome = s.attempt(|s| {
            let grouped = split_groups(s, pattern, axis, group)?;
            schedule(s, &grouped, gpu).unwrap_or_else(|| Err(no_product()))
        });
        if outcome.is_ok() {
            return Some(outcome);
        }
    }
    let roles = Roles::of(s.ir(), pattern)?;
    let tile = pattern.count(&[&roles.rows[..], &roles.columns].concat());
    let is_batched = pattern.count(&roles.batch) != Some(1);
    (!is_batched || tile.is_none_or(|tile| tile >= MIN_BATCHED_RESULTS)).then_some(())?;
    if let Some(parts) = parts_of_depth(pattern, &roles, gpu) {
        let partial = in_parts(s, pattern, parts, PART_RUN);
        return Some(partial.and_then(|partial| steps(s, &partial, gpu)));
    }
    if continues_from_output(s.ir(), pattern) {
        return match start_afresh(s, pattern) {
            Ok(partial) => schedule(s, &partial, gpu),
            Err(refusal) => Some(Err(refusal)),
        };
    }
    Some(steps(s, pattern, gpu))
}

fn no_product() -> Diagnostic {
    terrace_ir::error!(terrace_ir::Loc::UNKNOWN, "it is no product in this form")
}

/// A spatial axis that an operand follows only in whole groups, as the channels of a grouped
/// convolution's input follow its filters, with the size of a group.
fn grouped_axis(ir: &Body, pattern: &Pattern) -> Option<(usize, i64)> {
    updates(ir, pattern.block)?;
    let (variables, mut found) = (pattern.block.variables(ir), None);
    for index in pattern.reads.iter().flat_map(|read| ir.index_field(read.op, "indices")) {
        index.for_each_atom(|atom| {
            if let Atom::FloorDiv(dividend, divisor) = atom
                && let Some(axis) = pattern
                    .wide_spatial_axes()
                    .into_iter()
                    .find(|&axis| dividend.as_var() == Some(variables[axis]))
                && let Some(group @ MIN_GROUP..) = divisor.as_constant()
                && pattern.size(axis).is_some_and(|size| size % group == 0)
            {
                found = Some((axis, group));
            }
        });
    }
    found
}

fn split_groups(s: &mut Schedule<'_>, pattern: &Pattern, axis: usize, group: i64) -> Result<Pattern> {
    let sum = handle_of(s, pattern.block)?;
    let loops = s.loops(sum)?;
    s.split(loops[axis], group)?;
    s.rebind(sum)?;
    let write_back = s.reindex(sum, written_by(s, sum))?;
    absorb_epilogue(s, write_back);
    pattern_of(s, sum)
}

/// Into how many parts to cut the depth of a product whose few tiles would leave most cores idle.
fn parts_of_depth(pattern: &Pattern, roles: &Roles, gpu: &Gpu) -> Option<i64> {
    let [batch, rows, columns, depth] =
        [&roles.batch, &roles.rows, &roles.columns, &roles.depth].map(|axes| pattern.count(axes));
    let tiles = [rows?, columns?].map(|side| ceil_div(side.max(1), SMALL_TILE));
    let (tiles, depth) = (batch?.max(1).saturating_mul(tiles[0]).saturating_mul(tiles[1]), depth?);
    // The parts must be equal, since a guarded block cannot be padded.
    let fits = |parts: &i64| {
        depth % (parts * PART_RUN) == 0
            && depth / parts >= MIN_PART_DEPTH
            && tiles.saturating_mul(*parts) <= 2 * gpu.cores
    };
    (2..10).rev().map(|power| 1 << power).find(fits).filter(|_| rows.min(columns) > Some(FEW_ROWS))
}

/// A product, and the block that writes its result back through the epilogue.
#[derive(Clone, Copy)]
pub(super) struct Product {
    pub(super) sum: BlockHandle,
    pub(super) write_back: BlockHandle,
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Result<()> {
    let sum = handle_of(s, pattern.block)?;
    let pattern = absorb_producers(s, sum, pattern)?;
    let roles = Roles::of(s.ir(), &pattern).ok_or_else(no_product)?;
    let write_back = s.cache_write(sum, Scope::Local, None)?;
    absorb_epilogue(s, write_back);
    let mut rest = Some(Product { sum, write_back });

    let volume = |axes: &[usize]| pattern.volume(axes.iter().copied()).ok_or_else(no_product);
    let (height, width) = (volume(&roles.rows)?, volume(&roles.columns)?);
    let choices = Tiles::choices(gpu, pattern.writes[0].bits, height.as_constant(), width.as_constant());
    let is_deep = pattern.count(&roles.depth).is_none_or(|depth| depth >= MIN_SHARED_DEPTH);
    let has_few_columns = width.as_constant().is_some_and(|width| width <= FEW_ROWS);
    let (short, length) = if has_few_columns { (&roles.columns, &width) } else { (&roles.rows, &height) };
    if is_deep && let Some(product) = variant(s, &mut rest, Cond::le(length, FEW_ROWS))? {
        let smallest = &choices[choices.len() - 1];
        s.attempt(|s| rows::few_rows(s, product, short[short.len() - 1], gpu))
            .or_else(|_| tile(s, product, smallest))?;
    }
    for (position, tiles) in choices.iter().enumerate() {
        // A smaller tile does more loads for each multiply-add, but may be needed to fill the cores.
        let blocks = [height.ceil_div(tiles.rows()), width.ceil_div(tiles.columns())];
        let blocks = blocks.iter().try_fold(volume(&roles.batch)?, |all, count| all.checked_mul(count));
        let is_last = position + 1 == choices.len();
        let fills = Cond::ge(blocks.filter(|_| !is_last).unwrap_or(Expr::from(gpu.cores)), gpu.cores * 3 / 4);
        if let Some(product) = variant(s, &mut rest, fills)? {
            tile(s, product, tiles)?;
        }
    }
    Ok(())
}

/// Takes from `rest` the product as it runs where a condition holds, and leaves what runs elsewhere.
fn variant(s: &mut Schedule<'_>, rest: &mut Option<Product>, condition: Cond) -> Result<Option<Product>> {
    let Some(product) = *rest else { return Ok(None) };
    match condition.as_constant() {
        Some(holds) => Ok(rest.take_if(|_| holds)),
        None => {
            let others = s.specialize(&[product.sum, product.write_back], &[condition])?;
            Ok(rest.replace(Product { sum: others[0], write_back: others[1] }))
        }
    }
}

fn tile(s: &mut Schedule<'_>, product: Product, tiles: &Tiles) -> Result<()> {
    let pattern = pattern_of(s, product.sum)?;
    let roles = Roles::of(s.ir(), &pattern).expect("it is a copy of a product");
    // Symbolic extents may hide that the points of a fused axis are distinct.
    s.attempt(|s| tiles::steps(s, product, &pattern, &roles, tiles))
        .or_else(|_| tiles::steps(s, product, &pattern, &roles.narrowed(), tiles))
}

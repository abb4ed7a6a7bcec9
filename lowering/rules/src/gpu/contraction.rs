//! The rule for contractions: products, batched or not, and convolutions, which are products whose
//! rows, columns and depth are each several axes. It chooses among kernels, at run time if need be.

use super::spread::{in_parts, start_afresh};
use super::tiles::{self, Tiles};
use super::{cores, rows};
use crate::pattern::Pattern;
use crate::product::{Product, Roles, in_groups, no_product, variant};
use crate::steps::{ceil_div, continues_from_output, pattern_of};
use std::ops::RangeInclusive;
use terrace_dialects::tir::Scope;
use terrace_ir::{Cond, Expr, Result};
use terrace_schedule::Schedule;
use terrace_target::{Gpu, TensorCores};

/// Below this many multiply-adds, tiles do not pay.
const MIN_WORK: i64 = 1 << 12;
/// Up to this many rows, reading the matrix is all that a product costs.
const FEW_ROWS: i64 = 8;
/// The least depth that is worth sharing among threads.
const MIN_SHARED_DEPTH: i64 = 64;

/// Smaller products of a batch get a thread for each result.
const MIN_BATCHED_RESULTS: i64 = 256;
const SMALL_TILE: i64 = 64;
/// The least depth of one part of a product, and the run of it that is contiguous.
const MIN_PART_DEPTH: i64 = 1024;
const PART_RUN: i64 = 64;
const PARTS: RangeInclusive<i64> = 4..=512;

/// With tensor cores, it takes only the products that suit them.
type Device<'a> = (&'a Gpu, Option<TensorCores>);

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, device: &Device<'_>) -> Option<Result<()>> {
    let &(gpu, tensor_cores) = device;
    (tensor_cores.is_none() || cores::factor_bytes(s.ir(), pattern).is_some()).then_some(())?;
    (pattern.widest() <= 64 && pattern.work().is_none_or(|work| work >= MIN_WORK)).then_some(())?;
    if in_groups(s, pattern, |s, grouped| schedule(s, grouped, device)) {
        return Some(Ok(()));
    }
    let roles = Roles::of(s.ir(), pattern)?;
    (tensor_cores.is_none() || cores::suits(pattern, &roles)).then_some(())?;
    let tile = pattern.count(&[&roles.rows[..], &roles.columns].concat());
    let is_batched = pattern.count(&roles.batch) != Some(1);
    (!is_batched || tile.is_none_or(|tile| tile >= MIN_BATCHED_RESULTS)).then_some(())?;
    if let Some(parts) = parts_of_depth(pattern, &roles, gpu) {
        let partial = in_parts(s, pattern, parts, PART_RUN);
        return Some(partial.and_then(|partial| steps(s, &partial, device)));
    }
    if continues_from_output(s.ir(), pattern) {
        return match start_afresh(s, pattern) {
            Ok(partial) => schedule(s, &partial, device),
            Err(refusal) => Some(Err(refusal)),
        };
    }
    Some(steps(s, pattern, device))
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
    PARTS.rev().find(fits).filter(|_| rows.min(columns) > Some(FEW_ROWS))
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, &(gpu, tensor_cores): &Device<'_>) -> Result<()> {
    let (product, pattern, roles) = Product::with_neighbours(s, pattern, Scope::Local)?;
    if let Some(tensor_cores) = tensor_cores {
        return cores::steps(s, (product, pattern, roles), (gpu, tensor_cores));
    }
    let mut rest = Some(product);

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

fn tile(s: &mut Schedule<'_>, product: Product, tiles: &Tiles) -> Result<()> {
    let pattern = pattern_of(s, product.sum)?;
    let roles = Roles::of(s.ir(), &pattern).expect("it is a copy of a product");
    // Symbolic extents may hide that the points of a fused axis are distinct.
    s.attempt(|s| tiles::steps(s, product, &pattern, &roles, tiles))
        .or_else(|_| tiles::steps(s, product, &pattern, &roles.narrowed(), tiles))
}

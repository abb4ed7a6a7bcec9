//! The rule for reductions with too few results to fill the device: many blocks each reduce a part,
//! and a second kernel combines the parts. The other rules then schedule both.

use super::covering;
use super::rows::{Reduction, WARP};
use crate::pattern::Pattern;
use crate::steps::{handle_of, pattern_of};
use terrace_dialects::tir::{AxisKind, Scope};
use terrace_ir::Result;
use terrace_schedule::{BufferName, Schedule, Tail};
use terrace_target::Gpu;

/// The fewest elements for one block that are worth a second kernel.
const MIN_PART: i64 = 1 << 13;
/// The neighbouring elements that one block takes at a time.
const RUN: i64 = 1 << 10;

/// How many rows one block takes, and how many blocks that makes, if it is known.
fn blocks(reduction: &Reduction) -> (i64, Option<i64>) {
    let rows = if reduction.is_along { 1 } else { covering(reduction.results, WARP) };
    (rows, reduction.results.map(|results| (results - 1) / rows + 1))
}

/// Whether a block for each row would leave most cores idle for long.
pub(super) fn is_too_long(reduction: &Reduction, gpu: &Gpu) -> bool {
    let (rows, blocks) = blocks(reduction);
    blocks.is_some_and(|blocks| (1..=gpu.cores / 2).contains(&blocks))
        && reduction.length.is_none_or(|length| length.saturating_mul(rows) >= 8 * MIN_PART)
}

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Option<Result<()>> {
    let reduction = Reduction::of(s.ir(), pattern, None).filter(|reduction| is_too_long(reduction, gpu))?;
    let (rows, blocks) = blocks(&reduction);
    let most = covering(Some(4 * gpu.cores / blocks?), 1 << 10);
    let parts = covering(reduction.length.map(|length| length / (MIN_PART / rows)), most);
    Some(steps(s, pattern, parts, RUN / rows))
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, parts: i64, run: i64) -> Result<()> {
    let whole = handle_of(s, pattern.block)?;
    let loops = s.loops(whole)?;
    let (spatial, depth) = loops.split_at(pattern.positions(AxisKind::Spatial).len());
    let depth = s.fuse(depth)?;
    let pieces = s.split_into(depth, &[parts.into(), run.into()], Tail::Guard)?;
    // The partial results are made outside the outermost reduce loop, and have to serve every row.
    s.reorder(&[&pieces[..], spatial].concat())?;
    let partial = s.rfactor(pieces[1])?;
    s.reorder(&[spatial, &[pieces[1], pieces[0], pieces[2]]].concat())?;
    let partial_pattern = pattern_of(s, partial)?;
    for write in &partial_pattern.writes {
        s.set_scope(partial, BufferName::of(s.ir(), partial_pattern.block, write.buffer), Scope::Global)?;
    }
    Ok(())
}

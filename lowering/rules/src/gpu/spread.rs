//! The rule for reductions with too few results to fill the device: many blocks each reduce a part,
//! and a second kernel combines the parts. The other rules then schedule both.

use super::reduction::Reduction;
use super::{WARP, covering};
use crate::pattern::Pattern;
use crate::steps::{self, continues_from_output, handle_of, pattern_of};
use terrace_dialects::tir::{AxisKind, Scope};
use terrace_ir::Result;
use terrace_schedule::{BlockHandle, BufferName, Schedule, Tail};
use terrace_target::Gpu;

/// The fewest elements for one block that are worth a second kernel.
const MIN_PART: i64 = 1 << 13;
/// The fewest elements for which a block is better shared out.
pub(super) const LONG: i64 = 8 * MIN_PART;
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
        && reduction.length.is_none_or(|length| length.saturating_mul(rows) >= LONG)
}

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Option<Result<()>> {
    let reduction = Reduction::of(s.ir(), pattern, None)?;
    if !is_too_long(&reduction, gpu) {
        // Threads can only share a reduction that starts from the identity.
        let is_worthwhile = reduction.is_along && reduction.length.is_none_or(|length| length >= RUN / 4);
        return (is_worthwhile && continues_from_output(s.ir(), pattern))
            .then(|| start_afresh(s, pattern).map(drop));
    }
    let (rows, blocks) = blocks(&reduction);
    let most = covering(Some(4 * gpu.cores / blocks?), 1 << 10);
    let parts = covering(reduction.length.map(|length| length / (MIN_PART / rows)), most);
    Some(in_parts(s, pattern, parts, RUN / rows).map(drop))
}

/// Gives a reduction a kernel of its own that starts from the identity, and returns its block.
pub(super) fn start_afresh(s: &mut Schedule<'_>, pattern: &Pattern) -> Result<Pattern> {
    let partial = steps::start_afresh(s, pattern)?;
    let handle = handle_of(s, partial.block)?;
    kept_in_main_memory(s, handle)
}

fn kept_in_main_memory(s: &mut Schedule<'_>, partial: BlockHandle) -> Result<Pattern> {
    let pattern = pattern_of(s, partial)?;
    for write in &pattern.writes {
        s.set_scope(partial, BufferName::of(s.ir(), pattern.block, write.buffer), Scope::Global)?;
    }
    Ok(pattern)
}

/// Returns the block that reduces the parts, each of which takes every so many runs of the depth.
pub(super) fn in_parts(s: &mut Schedule<'_>, pattern: &Pattern, parts: i64, run: i64) -> Result<Pattern> {
    let whole = handle_of(s, pattern.block)?;
    let loops = s.loops(whole)?;
    let (spatial, depth) = loops.split_at(pattern.positions(AxisKind::Spatial).len());
    let depth = s.fuse(depth)?;
    let pieces = s.split_into(depth, &[parts.into(), run.into()], Tail::Guard)?;
    // The partial results are made outside the outermost reduce loop, and have to serve every row.
    s.reorder(&[&pieces[..], spatial].concat())?;
    let partial = s.rfactor(pieces[1])?;
    s.reorder(&[spatial, &[pieces[1], pieces[0], pieces[2]]].concat())?;
    kept_in_main_memory(s, partial)
}

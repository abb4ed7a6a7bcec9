//! Sharing loops among threads, where the work repays waking them.

use crate::steps::{mark_together, size_of};
use terrace_ir::Result;
use terrace_schedule::{LoopHandle, Schedule};

/// The plain ops on single elements that take about as long as waking a thread.
const GRAIN: i64 = 1 << 18;
/// A loop this long keeps the threads of most machines busy.
const ENOUGH_ITERATIONS: i64 = 64;
/// A task takes this many iterations of a loop over single vectors.
const VECTORS_OF_A_TASK: i64 = 256;

/// Makes the outer ones of some perfectly nested loops parallel. `work` is that of all their iterations,
/// in plain ops. Where it is not known, lowering decides for each call.
pub(super) fn share(s: &mut Schedule<'_>, loops: &[LoopHandle], work: Option<i64>) -> Result<()> {
    if work.is_some_and(|work| work < GRAIN) {
        return Ok(());
    }
    let loops = &loops[..needed(s, loops)];
    if loops.iter().all(|&each| size_of(s, each).is_some()) {
        return mark_together(s, loops, |s, each| s.parallel(each));
    }
    // Lowering fuses them, after the proofs that a division by an extent would slow.
    let wide: Vec<_> = loops.iter().copied().filter(|&each| size_of(s, each) != Some(1)).collect();
    wide.into_iter().try_for_each(|each| s.parallel(each))
}

/// The same, where an iteration of the last loop is too short to be found by a division.
pub(super) fn share_vectors(s: &mut Schedule<'_>, loops: &[LoopHandle], work: Option<i64>) -> Result<()> {
    let mut loops = loops.to_vec();
    let is_fused = loops.len() > 1 && needed(s, &loops) == loops.len() && work.is_none();
    if let Some(last) = loops.pop_if(|&mut last| is_fused && size_of(s, last).is_none()) {
        loops.push(s.split(last, VECTORS_OF_A_TASK)?[0]);
    }
    share(s, &loops, work)
}

/// How many of the loops make enough tasks. An unknown extent may be a batch of one.
fn needed(s: &Schedule<'_>, loops: &[LoopHandle]) -> usize {
    let mut iterations = 1i64;
    let is_short = |&&each: &&LoopHandle| {
        iterations = iterations.saturating_mul(size_of(s, each).unwrap_or(1));
        iterations < ENOUGH_ITERATIONS
    };
    loops.len().min(loops.iter().take_while(is_short).count() + 1)
}

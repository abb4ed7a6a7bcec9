//! The rule for any block: vectors along the axis that memory runs in, and threads outside.

use super::{lanes, share_among_threads};
use crate::pattern::Pattern;
use crate::steps::handle_of;
use terrace_dialects::tir::AxisKind;
use terrace_ir::Result;
use terrace_schedule::{LoopHandle, Schedule};
use terrace_target::Cpu;

/// Below this many instances, starting threads costs more than it saves.
const MIN_PARALLEL_WORK: i64 = 1 << 16;
/// Independent partial results hide the latency of the combiner.
const VECTORS_IN_FLIGHT: i64 = 4;

pub(super) fn schedule(schedule: &mut Schedule<'_>, pattern: &Pattern, cpu: &Cpu) -> Option<Result<()>> {
    let widest = pattern.reads.iter().chain(&pattern.writes).map(|access| access.bits).max()?;
    let is_worthwhile =
        pattern.work().is_none_or(|work| work > 1) && pattern.positions(AxisKind::Ordered).is_empty();
    is_worthwhile.then(|| steps(schedule, pattern, if widest > 64 { 1 } else { lanes(cpu, widest.max(32)) }))
}

fn steps(schedule: &mut Schedule<'_>, pattern: &Pattern, lanes: i64) -> Result<()> {
    let block = handle_of(schedule, pattern.block)?;
    let loops = schedule.loops(block)?;
    let (spatial, reduce) = loops.split_at(pattern.positions(AxisKind::Spatial).len());
    let innermost = pattern.wide_spatial_axes().pop();
    let mut outer = spatial[..innermost.map_or(0, |axis| axis + 1)].to_vec();
    let runs_along = |axis: usize| {
        pattern
            .reads
            .iter()
            .filter(|read| read.axes.contains(&axis))
            .all(|read| read.contiguous.contains(&axis))
    };
    let fills = |axis: usize, count: i64| lanes > 1 && pattern.size(axis).is_none_or(|size| size >= count);
    let last = loops.len() - 1;
    if !reduce.is_empty() && runs_along(last) && fills(last, 2 * lanes) {
        let width =
            if fills(last, 2 * lanes * VECTORS_IN_FLIGHT) { lanes * VECTORS_IN_FLIGHT } else { lanes };
        _ = schedule.attempt(|schedule| reduce_in_lanes(schedule, loops[last], width));
    } else if let Some(inner) = innermost.filter(|&inner| fills(inner, lanes)) {
        let width = if !reduce.is_empty() && fills(inner, lanes * VECTORS_IN_FLIGHT) {
            lanes * VECTORS_IN_FLIGHT
        } else {
            lanes
        };
        let vectorized = schedule.attempt(|schedule| {
            let [tiles, lane] = schedule.split(spatial[inner], width)?;
            if !reduce.is_empty() {
                schedule.reorder(&[reduce, &[lane]].concat())?;
            }
            schedule.vectorize(lane).map(|()| tiles)
        });
        outer[inner] = vectorized.unwrap_or(outer[inner]);
    }
    if pattern.work().is_none_or(|work| work >= MIN_PARALLEL_WORK) {
        // An unknown extent may be a batch of one. The innermost loop is spared the divisions.
        let is_short = |&at: &usize| pattern.size(at).map_or(at + 2 < loops.len(), |size| size < 16);
        let count = (0..outer.len()).take_while(is_short).count() + 1;
        _ = share_among_threads(schedule, &outer[..count.min(outer.len())]);
    }
    Ok(())
}

fn reduce_in_lanes(schedule: &mut Schedule<'_>, along: LoopHandle, width: i64) -> Result<()> {
    let [_, lane] = schedule.split(along, width)?;
    schedule.rfactor(lane)?;
    schedule.vectorize(lane)
}

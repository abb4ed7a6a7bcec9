//! The rule for any block. It is computed a few rows at a time, and so are the stages that feed it,
//! whose results then stay in the cache: a softmax or a norm reads its input from memory once. A stage
//! that is read through a window slides down a strip of rows. A row is whatever lies inside the loop
//! that was chosen.

use super::vectors::{Stage, reduces_along_rows, vectorize};
use super::{even_part, threads};
use crate::fusion::cost;
use crate::pattern::Pattern;
use crate::steps::{handle_of, live_block, live_loop, pattern_of, size_of};
use itertools::Itertools;
use terrace_dialects::tir::AxisKind;
use terrace_ir::{Body, Diagnostic, Result, error};
use terrace_schedule::{BlockHandle, BufferName, LoopHandle, Schedule, text_order};
use terrace_target::Cpu;

/// Shorter rows are taken several at a time.
const MIN_TILE: i64 = 1024;
/// The rows of a strip. Each strip computes the first window again.
const STRIP: i64 = 64;
/// The most stages in one loop, so that a long chain does not take quadratic time.
const MAX_STAGES: usize = 16;
/// With fewer tiles, threads would gain more than the cache does.
const MIN_TILES: i64 = 4;

/// Where the stages that feed a block are computed.
#[derive(Clone, Copy)]
struct Plan {
    /// The innermost axis of the block that tells rows apart.
    axis: usize,
    rows: i64,
    slides: bool,
}

/// A block's loops after a plan, and the stages inside them.
struct Fusion {
    outer: Vec<LoopHandle>,
    inner: Vec<LoopHandle>,
    /// The loop that the stages are computed at.
    site: LoopHandle,
    stages: Vec<(BlockHandle, Pattern)>,
    /// Whether a stage stayed outside since it would have been computed more than once.
    is_partial: bool,
}

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, cpu: &Cpu) -> Option<Result<()>> {
    let is_worthwhile =
        pattern.work().is_none_or(|work| work > 1) && pattern.positions(AxisKind::Ordered).is_empty();
    is_worthwhile.then(|| steps(s, pattern, cpu))
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, cpu: &Cpu) -> Result<()> {
    let block = handle_of(s, pattern.block)?;
    let (loops, mut work) = (s.loops(block)?, work_of(s.ir(), pattern));
    let Some(fusion) = best_fusion(s, &Stage { block, pattern, loops: loops.clone() }, cpu) else {
        let outer = vectorize(s, &Stage { block, pattern, loops }, cpu);
        _ = threads::share_vectors(s, &outer, work);
        return Ok(());
    };
    for (block, pattern) in &fusion.stages {
        work = work.zip(work_of(s.ir(), pattern)).map(|(all, own)| all.saturating_add(own));
        let loops = s.loops(*block)?;
        vectorize(
            s,
            &Stage { block: *block, pattern, loops: loops[loops.len() - pattern.axes.len()..].into() },
            cpu,
        );
    }
    vectorize(s, &Stage { block, pattern, loops: fusion.inner }, cpu);
    let stages = fusion.stages.iter().map(|(block, pattern)| (*block, pattern));
    prefetch(s, &stages.chain([(block, pattern)]).collect_vec(), fusion.site);
    _ = threads::share(s, &fusion.outer, work);
    Ok(())
}

/// The stages take turns, so memory would be idle while the costliest runs. It asks for the next rows of
/// the inputs, and for these rows of what a later stage writes.
fn prefetch(s: &mut Schedule<'_>, stages: &[(BlockHandle, &Pattern)], site: LoopHandle) {
    let (ir, along) = (s.ir(), live_loop(s, site));
    let Some(&(block, _)) = stages.iter().max_by_key(|(_, pattern)| cost(ir, pattern.block)) else { return };
    let reads = stages.iter().flat_map(|(_, pattern)| &pattern.reads).map(|read| (read, 1));
    let others = stages.iter().filter(|&&(other, _)| other != block);
    let writes = others.flat_map(|(_, pattern)| &pattern.writes).map(|write| (write, 0));
    let wanted: Vec<_> = reads
        .chain(writes)
        .filter(|(access, _)| ir.defining_op(access.buffer).is_none() && !access.contiguous.is_empty())
        .map(|(access, distance)| (access.buffer, distance))
        .unique()
        .map(|(buffer, distance)| (BufferName::of(ir, along, buffer), distance))
        .collect();
    wanted.into_iter().for_each(|(buffer, distance)| _ = s.prefetch(block, buffer, site, distance));
}

pub(super) fn work_of(ir: &Body, pattern: &Pattern) -> Option<i64> {
    Some(pattern.work()?.saturating_mul(cost(ir, pattern.block).max(1)))
}

/// Applies the plan that takes in the most stages, and of those the one with the smallest tiles.
fn best_fusion(s: &mut Schedule<'_>, last: &Stage<'_>, cpu: &Cpu) -> Option<Fusion> {
    let (mut best, mut is_settled) = (None, false);
    for plan in plans(s.ir(), last.pattern, cpu) {
        let outcome = s.attempt(|s| {
            let fusion = fuse(s, last, plan)?;
            let (count, most) = (fusion.stages.len(), best.map_or(0, |(most, _)| most));
            best = (count > most).then_some((count, plan)).or(best);
            is_settled = !fusion.is_partial;
            (is_settled && count > most).then_some(fusion).ok_or_else(declined)
        });
        if outcome.is_ok() {
            return outcome.ok();
        } else if is_settled {
            break;
        }
    }
    let (_, plan) = best?;
    s.attempt(|s| fuse(s, last, plan)).ok()
}

/// Undoes an attempt.
fn declined() -> Diagnostic {
    error!(terrace_ir::Loc::UNKNOWN, "it would not pay")
}

/// From the smallest tiles to the largest.
fn plans(ir: &Body, pattern: &Pattern, cpu: &Cpu) -> Vec<Plan> {
    let (mut axes, mut plans) = (pattern.wide_spatial_axes(), Vec::new());
    let (count, reduces) = (pattern.axes.len(), reduces_along_rows(ir, pattern, cpu));
    let last = if reduces { count } else { pattern.positions(AxisKind::Spatial).len() };
    if !reduces {
        axes.pop();
    }
    for &axis in axes.iter().rev() {
        let [tiles, row] = [0..axis + 1, axis + 1..last].map(|axes| pattern.count(&axes.collect::<Vec<_>>()));
        let wanted = row.map_or(1, |row| (MIN_TILE / row.max(1)).max(1));
        let is_whole = pattern.size(axis).is_some_and(|size| size <= 2 * wanted) && axis != axes[0];
        let rows = even_part(pattern.size(axis), wanted);
        let bytes = row.map_or(0, |row| row.saturating_mul(pattern.widest().div_ceil(8) as i64));
        let is_large = pattern.work().is_none_or(|work| work > MIN_TILES * MIN_TILE);
        if (is_whole && wanted > 1)
            || bytes > cpu.caches.l2 as i64
            || (is_large && tiles.is_some_and(|tiles| tiles < MIN_TILES))
        {
            continue;
        }
        plans.extend([false, true].map(|slides| Plan { axis, rows: if slides { 1 } else { rows }, slides }));
    }
    plans
}

fn fuse(s: &mut Schedule<'_>, last: &Stage<'_>, plan: Plan) -> Result<Fusion> {
    let mut pending = unscheduled_producers(s, last.block)?;
    let (mut outer, mut inner) = (last.loops[..=plan.axis].to_vec(), last.loops.clone());
    let mut site = outer[plan.axis];
    if plan.slides {
        [outer[plan.axis], site] = s.split(site, even_part(size_of(s, site), STRIP))?;
        inner[plan.axis] = site;
    } else if plan.rows > 1 {
        [site, inner[plan.axis]] = s.split(site, plan.rows)?;
        outer[plan.axis] = site;
    }
    let mut fusion = Fusion { outer, inner, site, stages: Vec::new(), is_partial: false };
    // The latest first, so that all the readers of a stage have moved before it does.
    let mut refusals = 0;
    while let Some(at) = latest(s, &pending).filter(|_| fusion.stages.len().max(refusals) < MAX_STAGES) {
        let producer = pending.swap_remove(at);
        let Ok(pattern) = pattern_of(s, producer) else { continue };
        let moved = s.attempt(|s| {
            s.compute_at(producer, site)?;
            let around = [&fusion.outer[..], &[site]].concat();
            match repetition(s, producer, &pattern, &around)? {
                Repetition::None => Ok(()),
                Repetition::Window if plan.slides => s.slide(producer),
                _ => Err(declined()),
            }
            .inspect_err(|_| fusion.is_partial = true)
        });
        if moved.is_ok() {
            pending.extend(unscheduled_producers(s, producer)?);
            fusion.stages.push((producer, pattern));
        } else {
            refusals += 1;
        }
    }
    Ok(fusion)
}

/// The last few, since every update of a buffer in place is a producer of all that read it.
fn unscheduled_producers(s: &mut Schedule<'_>, block: BlockHandle) -> Result<Vec<BlockHandle>> {
    let (all, own) = (s.producers(block)?, live_block(s, block));
    let is_earlier = |&each: &BlockHandle| {
        s.block_of(each).is_some_and(|found| text_order(s.ir(), found.op(), own.op()).is_lt())
    };
    let nearest = all.into_iter().rev().filter(is_earlier).take(MAX_STAGES);
    Ok(nearest.filter(|&each| pattern_of(s, each).is_ok()).collect())
}

fn latest(s: &Schedule<'_>, blocks: &[BlockHandle]) -> Option<usize> {
    let live = blocks.iter().enumerate().filter_map(|(at, &block)| Some((at, s.block_of(block)?.op())));
    live.max_by(|a, b| text_order(s.ir(), a.1, b.1)).map(|(at, _)| at)
}

/// What a stage computes more than once.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Repetition {
    /// At most a thin border of each tile.
    None,
    /// Most of a window that moves with the innermost loop.
    Window,
    More,
}

/// For a stage that was just computed at the last of the loops `around`.
fn repetition(
    s: &mut Schedule<'_>,
    stage: BlockHandle,
    pattern: &Pattern,
    around: &[LoopHandle],
) -> Result<Repetition> {
    let loops = s.loops(stage)?;
    let (ir, own) = (s.ir(), &loops[loops.len() - pattern.axes.len()..]);
    let bindings: Vec<_> = pattern.block.axes(ir).into_iter().map(|axis| axis.binding).collect();
    let along = |&each: &LoopHandle| {
        let variable = live_loop(s, each).variable(ir);
        let Some(axis) = bindings.iter().position(|binding| binding.uses(variable)) else {
            return Repetition::More;
        };
        let step = bindings[axis].linear_in(variable).and_then(|(step, _)| step.as_constant());
        match step.map(i64::abs).zip(size_of(s, own[axis])) {
            Some((step, size)) if size.saturating_mul(4) <= step.saturating_mul(5) => Repetition::None,
            Some(_) if Some(&each) == around.last() => Repetition::Window,
            _ => Repetition::More,
        }
    };
    Ok(around
        .iter()
        .filter(|&&each| size_of(s, each) != Some(1))
        .map(along)
        .max()
        .unwrap_or(Repetition::None))
}

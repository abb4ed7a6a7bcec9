//! The rule for reductions across threads. A block of threads takes a few rows, and runs for them all
//! the reductions that feed one elementwise block, and then that block. So a softmax, a norm, or a
//! matrix-vector product with its epilogue is one kernel. A row is whatever one result is reduced from.

use super::reduction::{Reduction, leading_reduction};
use super::{WARP, bind_grid, block_threads, covering, held, vectorize};
use crate::pattern::Pattern;
use crate::product::Product;
use crate::steps::written_by;
use crate::steps::{handle_of, pattern_of, size_of};
use terrace_analysis::updates;
use terrace_dialects::tir::{AxisKind, LoopKind, Scope};
use terrace_ir::Result;
use terrace_schedule::{BlockHandle, BufferName, LoopHandle, Schedule, Tail};
use terrace_target::Gpu;

/// A shorter reduction is left to one thread, unless that would take another kernel.
const MIN_LENGTH: i64 = 32;
/// With this many results for each core, a thread for each result fills the device.
const RESULTS_PER_CORE: i64 = 1024;
const MAX_THREADS: i64 = 1024;
/// The loads that a thread has under way at once.
const LOADS_IN_FLIGHT: i64 = 4;
/// The most rows of a few-row product that one pass over the matrix serves.
const MAX_REUSE: i64 = 4;

/// The threads of a block.
struct Team {
    /// Rows, and threads for each.
    rows: i64,
    threads: i64,
    vector: i64,
    /// The axes that the two are bound to.
    row_axis: LoopKind,
    thread_axis: LoopKind,
    /// How many vectors of a row each thread has, if they are few enough to hold.
    held: Option<i64>,
}

impl Team {
    fn new(reduction: &Reduction, rows: Option<i64>, is_fused: bool, gpu: &Gpu) -> Team {
        let (all, vector) = (block_threads(gpu), reduction.vector);
        // Each thread takes a few steps, to pay for the combining.
        let steps = reduction.length.map(|length| length / (4 * vector));
        if !reduction.is_along {
            let rows = covering(rows, WARP.min(all));
            // Such blocks are few, so each has all the threads that it may.
            let most = (gpu.threads.min(MAX_THREADS) / rows).min(gpu.threads_along[1]);
            let threads = covering(steps, 1 << most.ilog2());
            return Team {
                rows,
                threads,
                vector,
                row_axis: LoopKind::ThreadX,
                thread_axis: LoopKind::ThreadY,
                held: None,
            };
        }
        // A warp combines most cheaply, but a row that is read again should be done with soon.
        let has_many = reduction.results.is_some_and(|results| results >= gpu.cores * all / WARP);
        let threads = covering(steps, if has_many && !is_fused { WARP.min(all) } else { all });
        let rows = covering(rows, (all / threads).min(gpu.threads_along[1]));
        let held = held::rounds(reduction.length, threads * vector).filter(|_| is_fused);
        Team { rows, threads, vector, row_axis: LoopKind::ThreadY, thread_axis: LoopKind::ThreadX, held }
    }
}

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Option<Result<()>> {
    let (ir, is_map) = (s.ir(), pattern.is_map());
    let (lead, rows) = leading_reduction(ir, pattern)?;
    let reduction = Reduction::of(ir, &lead, None)?;
    let is_fused = rows.len() < pattern.wide_spatial_axes().len();
    let is_long = reduction.length.is_none_or(|length| length >= MIN_LENGTH);
    let has_few = reduction.results.is_none_or(|results| results < gpu.cores * RESULTS_PER_CORE);
    let is_worthwhile = if is_fused {
        // A few blocks should not be left to map a long row.
        let along: Vec<_> = (0..pattern.axes.len()).filter(|axis| !rows.contains(axis)).collect();
        let map_length = pattern.most(ir, &along);
        !super::spread::is_too_long(&Reduction { length: map_length, ..reduction }, gpu)
    } else {
        // Windows overlap, so neighbouring threads already share their loads.
        let is_crowded =
            reduction.is_window && reduction.results.is_none_or(|results| results >= gpu.cores * WARP);
        is_long && !is_crowded && (reduction.is_along || has_few)
    };
    is_worthwhile.then(|| {
        let own = handle_of(s, pattern.block)?;
        let anchor = if is_map { own } else { s.cache_write(own, Scope::Shared, None)? };
        steps(s, anchor, &rows, &reduction, None, gpu)
    })
}

/// A product whose matrix is read once for several of its few rows.
pub(super) fn few_rows(s: &mut Schedule<'_>, product: Product, row: usize, gpu: &Gpu) -> Result<()> {
    let pattern = pattern_of(s, product.sum)?;
    let reduction = Reduction::of(s.ir(), &pattern, Some(row));
    let reduction =
        reduction.ok_or_else(|| terrace_ir::error!(s.ir().loc(pattern.block), "it has no matrix"))?;
    let reuse =
        (row, pattern.size(row).map_or(MAX_REUSE, |rows| if rows > 6 { MAX_REUSE } else { rows.max(1) }));
    steps(s, product.write_back, &pattern.wide_spatial_axes(), &reduction, Some(reuse), gpu)
}

/// `rows` are the axes of `anchor` that tell rows apart. `reuse` is one of them, with how many of
/// its rows each thread takes.
fn steps(
    s: &mut Schedule<'_>,
    anchor: BlockHandle,
    rows: &[usize],
    reduction: &Reduction,
    reuse: Option<(usize, i64)>,
    gpu: &Gpu,
) -> Result<()> {
    let (pattern, loops) = (pattern_of(s, anchor)?, s.loops(anchor)?);
    let across = reduction.across.and_then(|rank| rows.get(rank)).or(rows.last()).copied();
    let along: Vec<_> = pattern.wide_spatial_axes().into_iter().filter(|axis| !rows.contains(axis)).collect();
    let team =
        Team::new(reduction, across.map_or(Some(1), |axis| pattern.size(axis)), !along.is_empty(), gpu);

    let (mut grid, mut row, mut reused) = (Vec::new(), None, None);
    for axis in (0..loops.len()).filter(|axis| !along.contains(axis)) {
        let (count, inner) = match reuse {
            Some((own, count)) if own == axis => (count, &mut reused),
            _ if Some(axis) == across => (team.rows, &mut row),
            _ => (1, &mut None),
        };
        let [outer, part] = if count > 1 { s.split(loops[axis], count)? } else { [loops[axis]; 2] };
        *inner = (count > 1).then_some(part);
        grid.push(outer);
    }
    if grid.is_empty() {
        grid.push(s.unit_loop(anchor)?);
    }
    let along: Vec<_> = along.iter().map(|&axis| loops[axis]).collect();
    s.reorder(&grid.iter().chain(&row).chain(&reused).chain(&along).copied().collect::<Vec<_>>())?;

    let results = pattern.volume(rows.iter().copied());
    let mut pending = s.producers(anchor)?;
    let (mut members, mut refusal) = (Vec::new(), None);
    while let Some(producer) = pending.pop() {
        let Ok(member) = pattern_of(s, producer) else { continue };
        let spatial = member.positions(AxisKind::Spatial);
        let is_known = spatial.len() == member.axes.len() || updates(s.ir(), member.block).is_some();
        if !is_known || member.volume(spatial) != results {
            continue;
        }
        match s.compute_at(producer, grid[grid.len() - 1]) {
            Ok(()) => {
                pending.extend(s.producers(producer)?);
                members.push((producer, member));
            }
            Err(reason) => refusal = Some(reason),
        }
    }
    if members.iter().all(|(_, member)| member.is_map()) {
        return Err(
            refusal.unwrap_or_else(|| terrace_ir::error!(s.ir().loc(pattern.block), "no reduction feeds it"))
        );
    }
    let patterns: Vec<_> = members.iter().map(|(_, member)| member).collect();
    let rounds = team.held.filter(|_| along.len() == 1 && pattern.is_map());
    for buffer in rounds.map(|rounds| held::buffers(s.ir(), &pattern, &patterns, rounds)).unwrap_or_default()
    {
        let copy = s.cache_read_for_all(
            anchor,
            BufferName::of(s.ir(), pattern.block, buffer),
            grid[grid.len() - 1],
        )?;
        let loops = s.loops(copy)?;
        let (&last, outer) = loops[grid.len()..].split_last().expect("a row has an axis");
        let rows: Vec<_> = outer.iter().copied().filter(|&each| size_of(s, each) != Some(1)).collect();
        rows.into_iter().try_for_each(|each| s.bind(each, team.row_axis))?;
        share_along(s, &[last], &team)?;
    }
    for (handle, member) in members {
        share_member(s, handle, &member, &team, reuse)?;
    }
    row.into_iter().try_for_each(|row| s.bind(row, team.row_axis))?;
    reused.into_iter().try_for_each(|reused| s.unroll(reused))?;
    if !along.is_empty() {
        share_along(s, &along, &team)?;
    }
    bind_grid(s, &grid, LoopKind::BlockX)
}

/// Shares the loops of a map that run along a row.
fn share_along(s: &mut Schedule<'_>, along: &[LoopHandle], team: &Team) -> Result<()> {
    let (outer, whole, vector) = inner_run(s, along, team)?;
    let parts = s.split_into(whole, &[team.threads.into(), vector.into()], Tail::Guard)?;
    s.reorder(&[&[parts[1]], &outer[..], &[parts[0]]].concat())?;
    s.bind(parts[1], team.thread_axis)?;
    vectorize(s, parts[2])?;
    team.held.map_or(Ok(()), |held| unroll_by(s, parts[0], held))
}

fn unroll_by(s: &mut Schedule<'_>, each: LoopHandle, count: i64) -> Result<()> {
    let is_short = size_of(s, each).is_some_and(|size| size <= count);
    let together = if is_short { each } else { s.split(each, count)?[1] };
    s.unroll(together)
}

/// The loops that each thread runs whole, the one that the threads of a row share, and how many
/// neighbouring iterations of it each takes. Short loops are fused, so that no thread is left idle.
fn inner_run(
    s: &mut Schedule<'_>,
    loops: &[LoopHandle],
    team: &Team,
) -> Result<(Vec<LoopHandle>, LoopHandle, i64)> {
    let (&last, outer) = loops.split_last().expect("a row has an axis");
    if outer.is_empty() || size_of(s, last).is_none_or(|size| size >= team.threads * team.vector) {
        return Ok((outer.to_vec(), last, team.vector));
    }
    Ok((Vec::new(), s.fuse(loops)?, 1))
}

/// Shares out a block that was computed at the grid's loop. Its results go to shared memory.
fn share_member(
    s: &mut Schedule<'_>,
    handle: BlockHandle,
    member: &Pattern,
    team: &Team,
    reuse: Option<(usize, i64)>,
) -> Result<()> {
    for write in &member.writes {
        s.set_scope(handle, BufferName::of(s.ir(), member.block, write.buffer), Scope::Shared)?;
    }
    let (loops, count) = (s.loops(handle)?, member.positions(AxisKind::Spatial).len());
    let (spatial, depth) = loops[loops.len() - member.axes.len()..].split_at(count);
    let is_wide = |&axis: &usize| size_of(s, spatial[axis]) != Some(1);
    let (reused, row): (Vec<_>, Vec<_>) =
        (0..count).filter(is_wide).partition(|&axis| reuse.is_some_and(|(own, _)| own == axis));
    if row.len() > 1 || row.iter().any(|&axis| size_of(s, spatial[axis]).is_none_or(|size| size > team.rows))
    {
        let (loc, name) = (s.ir().loc(member.block), member.block.name(s.ir()));
        terrace_ir::bail!(loc, "cannot prove that a block of threads needs only its own rows of {name:?}");
    }
    // The loops of a nest that has this block's spatial loops, and then `rest`, in their final order.
    let arrange =
        |s: &mut Schedule<'_>, spatial: &[LoopHandle], thread: &[LoopHandle], rest: [&[LoopHandle]; 2]| {
            let pick = |axes: &[usize]| axes.iter().map(|&axis| spatial[axis]).collect::<Vec<_>>();
            let once: Vec<_> =
                (0..count).filter(|axis| !row.contains(axis) && !reused.contains(axis)).collect();
            s.reorder(&[&pick(&once)[..], &pick(&row), thread, rest[0], &pick(&reused), rest[1]].concat())?;
            pick(&row).into_iter().try_for_each(|each| s.bind(each, team.row_axis))?;
            pick(&reused).into_iter().try_for_each(|each| s.unroll(each))?;
            thread.iter().try_for_each(|&each| s.bind(each, team.thread_axis))
        };
    if depth.is_empty() {
        return arrange(s, spatial, &[], [&[], &[]]);
    }
    let (mut serial, whole, vector) = inner_run(s, depth, team)?;
    let [rounds, part] = s.split(whole, team.threads * vector)?;
    serial.push(rounds);
    // The partial results are made outside the outermost reduce loop, and have to serve every row.
    s.reorder(&[&serial[..], spatial, &[part]].concat())?;
    let partial = s.rfactor(part)?;
    s.set_scope(partial, written_by(s, partial), Scope::Local)?;
    let [thread, lane] = s.split(part, vector)?;
    arrange(s, spatial, &[thread], [&serial, &[lane]])?;
    vectorize(s, lane)?;
    unroll_by(s, rounds, team.held.unwrap_or(LOADS_IN_FLIGHT))?;

    let loops = s.loops(handle)?;
    let (&part, spatial) = loops[loops.len() - count - 1..].split_last().expect("it combines the parts");
    let [thread, lane] = s.split(part, vector)?;
    arrange(s, spatial, &[thread], [&[], &[lane]])?;
    s.unroll(lane)
}

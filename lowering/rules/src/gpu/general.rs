//! The rule for anything else: a thread for each independent iteration, or for a vector of them.

use super::{block_threads, covering, lanes, vectorize};
use crate::fusion::absorb_epilogue;
use crate::pattern::Pattern;
use crate::steps::{continues_from_output, handle_of, size_of};
use terrace_analysis::{accesses, updates};
use terrace_dialects::tir::{self, AxisKind, BufferType, LoopKind, Scope};
use terrace_ir::{Body, Diagnostic, Op, Result, Severity};
use terrace_schedule::{LoopHandle, Schedule};
use terrace_target::Gpu;

/// With fewer elements for each core, vectors would leave threads idle.
const VECTOR_WORK_PER_CORE: i64 = 2048;
/// A reduction this long is slow in one thread.
const LONG_WALK: i64 = 1024;
/// A window this small is unrolled.
const MAX_WINDOW: i64 = 49;
/// The most elements of a temporary that each thread can have to itself.
const MAX_PRIVATE: i64 = 1024;

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Option<Result<()>> {
    let is_plain =
        pattern.positions(AxisKind::Ordered).is_empty() && fits_in_thread(s.ir(), pattern.block.op());
    is_plain.then(|| steps(s, pattern, gpu))
}

/// A remark for a long reduction that threads cannot share, such as an argmax.
pub(super) fn serial_reduction(ir: &Body, block: tir::Block) -> Option<Diagnostic> {
    let pattern = Pattern::of(ir, block).filter(|_| updates(ir, block).is_none())?;
    let is_long =
        pattern.count(&pattern.positions(AxisKind::Reduce)).is_none_or(|length| length >= LONG_WALK);
    let message = format!(
        "each result of {:?} is reduced by one thread, since only named combiners are shared among threads",
        block.name(ir)
    );
    is_long.then(|| Diagnostic::new(Severity::Remark, ir.loc(block), message))
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Result<()> {
    let block = handle_of(s, pattern.block)?;
    let (loops, reduced) = (s.loops(block)?, pattern.positions(AxisKind::Reduce));
    let (spatial, depth) = loops.split_at(loops.len() - reduced.len());
    let (mut outer, mut lane) = (spatial.to_vec(), None);
    let vector = lanes(pattern.widest());
    let runs_along = |&axis: &usize| {
        let mut all =
            pattern.reads.iter().chain(&pattern.writes).filter(|access| access.axes.contains(&axis));
        all.all(|access| access.contiguous.contains(&axis))
            && pattern.size(axis).is_none_or(|size| size % vector == 0)
    };
    let is_large = pattern.work().is_none_or(|work| work >= gpu.cores * VECTOR_WORK_PER_CORE);
    let last = pattern.wide_spatial_axes().pop().filter(runs_along);
    if let Some(axis) = last.filter(|_| vector > 1 && is_large && depth.is_empty()) {
        let [vectors, inner] = s.split(spatial[axis], vector)?;
        (outer[axis], lane) = (vectors, Some(inner));
        s.reorder(&[&outer[..], &[inner]].concat())?;
    }
    if outer.is_empty() {
        outer.push(s.unit_loop(block)?);
    }
    let [blocks, thread] = share_out(s, &outer, gpu)?;
    if !depth.is_empty() {
        // The sum stays in a register. Its write-back can often take the next stages along.
        if !continues_from_output(s.ir(), pattern)
            && let Ok(write_back) = s.cache_write(block, Scope::Local, Some(thread))
        {
            absorb_epilogue(s, write_back);
        }
        if pattern.count(&reduced).is_some_and(|window| window <= MAX_WINDOW) {
            depth.iter().try_for_each(|&each| s.unroll(each))?;
        }
    }
    lane.into_iter().try_for_each(|lane| vectorize(s, lane))?;
    s.bind(thread, LoopKind::ThreadX)?;
    s.bind(blocks, LoopKind::BlockX)
}

/// Makes loops over blocks and threads from perfectly nested ones.
pub(super) fn share_out(s: &mut Schedule<'_>, loops: &[LoopHandle], gpu: &Gpu) -> Result<[LoopHandle; 2]> {
    let (once, wide): (Vec<_>, Vec<_>) = loops.iter().partition(|&&each| size_of(s, each) == Some(1));
    if !loops.starts_with(&once) {
        s.reorder(&[&once[..], &wide].concat())?;
    }
    let all = s.fuse(if wide.is_empty() { &once[once.len() - 1..] } else { &wide })?;
    let parts = s.split(all, covering(size_of(s, all), block_threads(gpu)))?;
    s.name_loops(parts, ["block", "thread"]);
    Ok(parts)
}

pub(super) fn fits_in_thread(ir: &Body, top: Op) -> bool {
    let is_small = |alloc: tir::Alloc| {
        let shape = BufferType::of_value(ir, alloc.buffer(ir)).shape;
        let size = shape.iter().try_fold(1i64, |size, extent| size.checked_mul(extent.as_constant()?));
        size.is_some_and(|size| size <= MAX_PRIVATE)
    };
    ir.all(top).into_iter().all(is_small) && accesses(ir, top).iter().all(|access| access.buffer.is_some())
}

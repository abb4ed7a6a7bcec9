//! Rules for GPUs. Each makes one kernel: loops bound to blocks around phases of loops bound to threads.

mod contraction;
mod cores;
mod frame;
mod general;
mod held;
mod nests;
mod reduction;
mod rows;
mod spread;
mod tiles;
mod transpose;
mod variants;

use crate::fusion::inline_maps;
use crate::steps::{all_blocks, apply, mark_together, size_of};
use terrace_dialects::tir::LoopKind;
use terrace_ir::{Diagnostic, Result};
use terrace_schedule::{LoopHandle, Schedule};
use terrace_target::{Gpu, TensorCores};

/// Enough threads to a block for several to share a core, on every device.
const BLOCK_THREADS: i64 = 256;
/// Threads that read neighbouring words together.
const WARP: i64 = terrace_dialects::simt::WARP;
/// The widest access that a thread can make.
const ACCESS_BITS: usize = 128;
/// Much is worth repeating, since whatever is stored goes through main memory.
const MAX_REPEATED_COST: i64 = 96;

/// Takes the automatic steps for a function, and returns remarks on those that were refused.
pub(crate) fn schedule(s: &mut Schedule<'_>, gpu: &Gpu, cores: Option<TensorCores>) -> Vec<Diagnostic> {
    // Products choose their neighbours first, since an epilogue costs them nothing.
    let mut remarks = Vec::new();
    if cores.is_some() {
        remarks.extend(apply(s, ("tensor core", contraction::schedule), all_blocks(s), &(gpu, cores)));
    }
    remarks.extend(apply(s, ("contraction", contraction::schedule), all_blocks(s), &(gpu, None)));
    inline_maps(s, MAX_REPEATED_COST);
    // From the last block back, since a block takes the reductions that feed it into its kernel.
    remarks.extend(apply(s, ("variant", variants::schedule), all_blocks(s).into_iter().rev(), gpu));
    remarks.extend(apply(s, ("long reduction", spread::schedule), all_blocks(s), gpu));
    remarks.extend(apply(s, ("row", rows::schedule), all_blocks(s).into_iter().rev(), gpu));
    remarks.extend(apply(s, ("transpose", transpose::schedule), all_blocks(s), gpu));
    remarks.extend(all_blocks(s).into_iter().filter_map(|block| general::serial_reduction(s.ir(), block)));
    remarks.extend(apply(s, ("general", general::schedule), all_blocks(s), gpu));
    remarks.extend(nests::schedule(s, gpu));
    remarks
}

fn block_threads(gpu: &Gpu) -> i64 {
    1 << BLOCK_THREADS.min(gpu.threads).min(gpu.threads_along[0]).ilog2()
}

/// How many elements of this size one access takes.
fn lanes(bits: usize) -> i64 {
    if bits > 64 { 1 } else { (ACCESS_BITS / bits.next_power_of_two().max(16)) as i64 }
}

/// The least power of two that covers `size`, or `limit` if that is less or the size is unknown.
fn covering(size: Option<i64>, limit: i64) -> i64 {
    size.map_or(limit, |size| (size.clamp(1, limit) as u64).next_power_of_two() as i64)
}

/// Binds perfectly nested loops to one axis of the grid. If all run once, one is bound all the same,
/// since that is what makes a kernel.
fn bind_grid(s: &mut Schedule<'_>, loops: &[LoopHandle], axis: LoopKind) -> Result<()> {
    match loops {
        [.., last] if loops.iter().all(|&each| size_of(s, each) == Some(1)) => s.bind(*last, axis),
        _ => mark_together(s, loops, |s, each| s.bind(each, axis)),
    }
}

/// Vectorizes a loop, or unrolls it where its lanes cannot be proved independent.
fn vectorize(s: &mut Schedule<'_>, each: LoopHandle) -> Result<()> {
    if size_of(s, each) == Some(1) { Ok(()) } else { s.vectorize(each).or_else(|_| s.unroll(each)) }
}

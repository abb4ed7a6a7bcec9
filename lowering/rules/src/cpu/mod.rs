//! Rules for CPUs.

mod contraction;
mod patches;
mod rows;
mod spread;
mod threads;
mod transpose;
mod vectors;

use crate::fusion::inline_maps;
use crate::steps::{all_blocks, apply, ceil_div};
use terrace_ir::Diagnostic;
use terrace_schedule::Schedule;
use terrace_target::Cpu;

/// Little is worth repeating, since a stage that is computed row by row is stored in the cache.
const MAX_REPEATED_COST: i64 = 16;

/// Takes the automatic steps for a function, and returns remarks on those that were refused.
pub(crate) fn schedule(s: &mut Schedule<'_>, cpu: &Cpu) -> Vec<Diagnostic> {
    // Products choose their neighbours first, since an epilogue costs them nothing.
    let mut remarks = apply(s, ("contraction", contraction::schedule), all_blocks(s), cpu);
    inline_maps(s, MAX_REPEATED_COST);
    remarks.extend(apply(s, ("long reduction", spread::schedule), all_blocks(s), cpu));
    remarks.extend(apply(s, ("transpose", transpose::schedule), all_blocks(s), cpu));
    remarks.extend(apply(s, ("patch", patches::schedule), all_blocks(s), cpu));
    // From the last block back, since a block takes the stages that feed it into its loops.
    remarks.extend(apply(s, ("row", rows::schedule), all_blocks(s).into_iter().rev(), cpu));
    remarks
}

/// How many elements of this size fill a vector register.
fn lanes(cpu: &Cpu, bits: usize) -> i64 {
    (cpu.vector_bits() / bits.next_power_of_two().max(8)).max(1) as i64
}

/// The size, at most `limit`, of the fewest equal parts that cover `total`, where that is known.
fn even_part(total: Option<i64>, limit: i64) -> i64 {
    let limit = limit.max(1);
    total.filter(|&total| total > 0).map_or(limit, |total| ceil_div(total, ceil_div(total, limit)))
}

/// The share of whole tiles of this size that `total` elements fill. An unknown number is a large one.
fn filling(total: Option<i64>, tile: i64) -> f64 {
    total
        .filter(|&total| total > 0)
        .map_or(1.0, |total| total as f64 / ceil_div(total, tile) as f64 / tile as f64)
}

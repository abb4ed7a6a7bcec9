//! Rules for CPUs.

mod contraction;
mod general;

use crate::steps::{Rule, all_blocks, apply, mark_together};
use terrace_ir::{Diagnostic, Result};
use terrace_schedule::{LoopHandle, Schedule};
use terrace_target::Cpu;

/// Each rule sees every block before the next does, so that products get their epilogues first.
const RULES: [(&str, Rule<Cpu>); 2] =
    [("contraction", contraction::schedule), ("general", general::schedule)];

/// Takes the automatic steps for a function, and returns remarks on those that were refused.
pub(crate) fn schedule(s: &mut Schedule<'_>, cpu: &Cpu) -> Vec<Diagnostic> {
    let mut remarks = Vec::new();
    for rule in RULES {
        remarks.extend(apply(s, rule, all_blocks(s), cpu));
    }
    remarks
}

fn share_among_threads(schedule: &mut Schedule<'_>, loops: &[LoopHandle]) -> Result<()> {
    mark_together(schedule, loops, |schedule, each| schedule.parallel(each))
}

/// How many elements of this size fill a vector register.
fn lanes(cpu: &Cpu, bits: usize) -> i64 {
    (cpu.vector_bits() / bits.next_power_of_two().max(8)).max(1) as i64
}

//! Rules for CPUs.

mod contraction;
mod general;

use crate::pattern::Pattern;
use terrace_dialects::tir;
use terrace_ir::Result;
use terrace_schedule::{BlockHandle, Schedule};
use terrace_target::Cpu;

/// Schedules a block, or says that it is not the rule's kind by returning `None`.
type Rule = fn(&mut Schedule<'_>, &Pattern, &Cpu) -> Option<Result<()>>;

/// Each rule sees every block before the next does, so that products get their epilogues first.
const RULES: [Rule; 2] = [contraction::schedule, general::schedule];

/// Takes the automatic steps for a function. A block that a rule's steps are refused for is left to
/// the next rule, or as it is.
pub(crate) fn schedule(schedule: &mut Schedule<'_>, cpu: &Cpu) {
    for rule in RULES {
        for block in schedule.ir().all::<tir::Block>(schedule.ir().root()) {
            let ir = schedule.ir();
            if let Some(pattern) = (!ir.is_erased(block.op())).then(|| Pattern::of(ir, block)).flatten() {
                _ = schedule.attempt(|schedule| rule(schedule, &pattern, cpu).unwrap_or(Ok(())));
            }
        }
    }
}

fn handle_of(schedule: &mut Schedule<'_>, block: tir::Block) -> Result<BlockHandle> {
    schedule.block(block.name(schedule.ir()))
}

/// How many elements of this size fill a vector register.
fn lanes(cpu: &Cpu, bits: usize) -> i64 {
    (cpu.vector_bits() / bits.next_power_of_two().max(8)).max(1) as i64
}

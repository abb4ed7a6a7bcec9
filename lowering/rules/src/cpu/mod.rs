//! Rules for CPUs.

mod contraction;
mod general;

use crate::pattern::Pattern;
use terrace_dialects::tir;
use terrace_ir::{Diagnostic, Result, Severity};
use terrace_schedule::{BlockHandle, Schedule};
use terrace_target::Cpu;

/// Schedules a block, or says that it is not the rule's kind by returning `None`.
type Rule = fn(&mut Schedule<'_>, &Pattern, &Cpu) -> Option<Result<()>>;

/// Each rule sees every block before the next does, so that products get their epilogues first.
const RULES: [(&str, Rule); 2] = [("contraction", contraction::schedule), ("general", general::schedule)];

/// Takes the automatic steps for a function. A block that a rule's steps are refused for is left to
/// the next rule, with a remark, since it will be slower than its kind usually is.
pub(crate) fn schedule(schedule: &mut Schedule<'_>, cpu: &Cpu) -> Vec<Diagnostic> {
    let mut remarks = Vec::new();
    for (name, rule) in RULES {
        for block in schedule.ir().all::<tir::Block>(schedule.ir().root()) {
            let ir = schedule.ir();
            let Some(pattern) = (!ir.is_erased(block.op())).then(|| Pattern::of(ir, block)).flatten() else {
                continue;
            };
            if let Err(refusal) = schedule.attempt(|s| rule(s, &pattern, cpu).unwrap_or(Ok(()))) {
                let (ir, reason) = (schedule.ir(), refusal.message());
                let message = format!("the {name} rule cannot schedule {:?}: {reason}", block.name(ir));
                remarks.push(Diagnostic::new(Severity::Remark, ir.loc(block), message));
            }
        }
    }
    remarks
}

fn handle_of(schedule: &mut Schedule<'_>, block: tir::Block) -> Result<BlockHandle> {
    schedule.block(block.name(schedule.ir()))
}

/// How many elements of this size fill a vector register.
fn lanes(cpu: &Cpu, bits: usize) -> i64 {
    (cpu.vector_bits() / bits.next_power_of_two().max(8)).max(1) as i64
}

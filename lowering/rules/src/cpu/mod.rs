//! Rules for CPUs.

mod contraction;
mod general;

use crate::pattern::Pattern;
use terrace_dialects::tir;
use terrace_ir::{Diagnostic, Result, Severity};
use terrace_schedule::{BlockHandle, LoopHandle, Schedule};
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

/// Shares the iterations of perfectly nested loops among threads: of all of them where that can be
/// proved safe, else of the outermost. Loops that run once stay outside, since they add no work
/// to share and the fused indices are harder to tell apart with them.
fn share_among_threads(schedule: &mut Schedule<'_>, loops: &[LoopHandle]) -> Result<()> {
    let runs_once =
        |each: &LoopHandle| schedule.loop_of(*each).is_some_and(|each| each.extent(schedule.ir()).is(1));
    let (once, shared): (Vec<_>, Vec<_>) = loops.iter().copied().partition(runs_once);
    let Some(&outermost) = shared.first() else { return Ok(()) };
    let all = schedule.attempt(|schedule| {
        if !loops.starts_with(&once) {
            schedule.reorder(&[&once[..], &shared].concat())?;
        }
        schedule.fuse(&shared).and_then(|fused| schedule.parallel(fused))
    });
    all.or_else(|_| schedule.parallel(outermost))
}

/// How many elements of this size fill a vector register.
fn lanes(cpu: &Cpu, bits: usize) -> i64 {
    (cpu.vector_bits() / bits.next_power_of_two().max(8)).max(1) as i64
}

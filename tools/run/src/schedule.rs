//! Applying the chosen schedule.

use terrace_dialects::sched::Sequence;
use terrace_ir::{Body, Diagnostic};
use terrace_opt_driver::run_passes;
use terrace_rules::{Choice, schedule_pipeline};
use terrace_target::{Kind, Target};

/// Applies the chosen schedule, and returns the warnings and remarks.
pub fn schedule(
    module: &mut Body,
    target: &Target,
    choice: Choice,
) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let has_written = module.nested_bodies().any(|(op, _)| module.is::<Sequence>(op));
    let applies_nothing = choice == Choice::None || (choice == Choice::Default && !has_written);
    if target.kind() == Kind::Interp && applies_nothing {
        // The interpreter then runs the program at the level at which it was written.
        return Ok(Vec::new());
    }
    run_passes(&schedule_pipeline(choice), module, Some(target), true)
}

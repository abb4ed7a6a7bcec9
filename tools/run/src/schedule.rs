//! Applying the chosen schedule.

use crate::{Arguments, Coverage, Failure, Options, Reference};
use terrace_dialects::sched::Sequence;
use terrace_ir::{Body, Diagnostic, Name};
use terrace_opt_driver::run_passes;
use terrace_rules::{Choice, requantized, schedule_pipeline};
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

/// What a function must give under the chosen schedule, whose steps may change results on purpose.
pub fn promised_reference(
    module: &Body,
    entry: Name,
    options: &Options,
    arguments: &Arguments,
    coverage: Coverage,
) -> Result<Reference, Failure> {
    let promised = requantized(module, Some(&options.target), options.schedule)?;
    Ok(Reference::new(promised.as_ref().unwrap_or(module), entry, arguments, coverage)?)
}

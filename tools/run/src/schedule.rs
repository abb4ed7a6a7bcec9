//! Choosing and applying a schedule.

use std::convert::Infallible;
use std::str::FromStr;
use terrace_ir::{Body, Diagnostic, Loc, Name, Symbol, error};
use terrace_target::Target;

/// Which schedule a program gets.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Choice {
    /// The file's first schedule for the target, else the automatic one.
    #[default]
    Default,
    /// The automatic one.
    Auto,
    /// None at all.
    None,
    /// The `sched.sequence` of this name.
    Named(Name),
}

impl FromStr for Choice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Choice, Infallible> {
        Ok(match text {
            "auto" => Choice::Auto,
            "none" => Choice::None,
            name => Choice::Named(name.strip_prefix('@').unwrap_or(name).into()),
        })
    }
}

/// Applies the chosen schedule, and returns the warnings and remarks.
pub fn schedule(
    _module: &mut Body,
    target: &Target,
    choice: Choice,
) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    match choice {
        Choice::Default | Choice::None => Ok(Vec::new()),
        Choice::Auto => Err(vec![error!(Loc::UNKNOWN, "there is no automatic schedule for {target}")]),
        Choice::Named(name) => Err(vec![error!(Loc::UNKNOWN, "cannot apply {} for {target}", Symbol(name))]),
    }
}

//! How a command ends.

use crate::report;
use std::process::ExitCode;
use terrace_ir::{Diagnostic, Diagnostics, Loc};

/// Why a command stops early.
#[derive(Debug)]
pub enum Failure {
    /// The input is refused: exit 1.
    Refused(Vec<Diagnostic>),
    /// The command line is wrong: exit 2.
    Usage(Diagnostic),
    /// Whoever read the output has gone: exit 0, in silence.
    ClosedPipe,
}

impl Failure {
    /// A refusal that has no place in a source.
    pub fn refused(message: impl Into<String>) -> Failure {
        Diagnostic::error(Loc::UNKNOWN, message).into()
    }

    /// A mistake on the command line.
    pub fn usage(message: impl Into<String>) -> Failure {
        Failure::Usage(Diagnostic::error(Loc::UNKNOWN, message))
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::Refused(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Failure {
        Failure::Refused(diagnostics)
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Failure {
        Failure::Refused(diagnostics.into())
    }
}

/// Runs the body of a `main`, reports its failure, and gives the exit code.
pub fn run_command(command: impl FnOnce() -> Result<(), Failure>) -> ExitCode {
    match command() {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Refused(diagnostics)) => {
            report(&diagnostics);
            ExitCode::from(1)
        }
        Err(Failure::Usage(diagnostic)) => {
            report(&[diagnostic]);
            ExitCode::from(2)
        }
    }
}

//! Rules for hardware.

mod pipelines;
mod storage;

use terrace_ir::Diagnostic;
use terrace_schedule::Schedule;

/// Takes the automatic steps for a function, and returns remarks on those that were refused.
pub(crate) fn schedule(s: &mut Schedule<'_>) -> Vec<Diagnostic> {
    storage::accumulate_on_chip(s);
    storage::shrink_temporaries(s);
    pipelines::schedule(s)
}

//! Timing a compiled function.

use crate::Executable;
use std::time::{Duration, Instant};
use terrace_interp::Arguments;
use terrace_ir::Result;

const TARGET_TIME: Duration = Duration::from_millis(500);
const MIN_RUNS: usize = 5;
const MAX_RUNS: usize = 100_000;

/// The times of repeated calls.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The median.
    pub median: Duration,
    /// The shortest.
    pub fastest: Duration,
    /// How many were timed.
    pub runs: usize,
}

/// Calls a function once to warm it up, then for half a second and at least five times. Each call
/// sees the buffers as the one before left them.
pub fn bench(executable: &dyn Executable, arguments: &mut Arguments) -> Result<Timing> {
    let mut call = executable.prepare(arguments)?;
    call()?;
    let (started, mut times) = (Instant::now(), Vec::new());
    while times.len() < MIN_RUNS || (times.len() < MAX_RUNS && started.elapsed() < TARGET_TIME) {
        let before = Instant::now();
        call()?;
        times.push(before.elapsed());
    }
    times.sort_unstable();
    Ok(Timing { median: times[times.len() / 2], fastest: times[0], runs: times.len() })
}

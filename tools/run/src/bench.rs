//! Timing a compiled function.

use crate::Executable;
use std::time::{Duration, Instant};
use terrace_interp::Arguments;
use terrace_ir::Result;
use terrace_runtime::device::{self, Activity};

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
    /// What one call asked of a GPU, with the median times of its kernels and of its copies.
    pub device: Activity,
}

/// Calls a function once to warm it up, then for half a second and at least five times. Each call
/// sees the buffers as the one before left them.
pub fn bench(executable: &dyn Executable, arguments: &mut Arguments) -> Result<Timing> {
    bench_for(executable, arguments, TARGET_TIME, MIN_RUNS)
}

/// As [`bench`], for this long and at least so many times.
pub fn bench_for(
    executable: &dyn Executable,
    arguments: &mut Arguments,
    time: Duration,
    runs: usize,
) -> Result<Timing> {
    let mut call = executable.prepare(arguments)?;
    call()?;
    let (started, mut times, mut activities) = (Instant::now(), Vec::new(), Vec::new());
    while times.len() < runs.max(1) || (times.len() < MAX_RUNS && started.elapsed() < time) {
        let (time, activity) = device::watch(|| {
            let before = Instant::now();
            call().map(|()| before.elapsed())
        });
        times.push(time?);
        activities.push(activity);
    }
    times.sort_unstable();
    let mut median_by = |seconds: fn(&Activity) -> f64| {
        *activities.select_nth_unstable_by(times.len() / 2, |a, b| seconds(a).total_cmp(&seconds(b))).1
    };
    let copy_seconds = median_by(|each| each.copy_seconds).copy_seconds;
    let device = Activity { copy_seconds, ..median_by(|each| each.kernel_seconds) };
    Ok(Timing { median: times[times.len() / 2], fastest: times[0], runs: times.len(), device })
}

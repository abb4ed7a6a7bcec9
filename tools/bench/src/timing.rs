//! Timing rivals fairly.

use std::time::{Duration, Instant};
use terrace_ir::Result;
use terrace_run_driver::Invocation;

const ROUNDS: usize = 5;
const ROUND_TIME: Duration = Duration::from_millis(100);
/// Thread pools spin for a while after their work, which would slow whoever runs next.
const SETTLE_TIME: Duration = Duration::from_millis(120);

pub(crate) fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}

/// The median time of each call. They take turns, so that a busy spell of the machine hits all.
pub(crate) fn in_turn(calls: &mut [Invocation<'_>]) -> Result<Vec<Duration>> {
    let mut times = vec![Vec::new(); calls.len()];
    for _ in 0..ROUNDS {
        for (call, times) in calls.iter_mut().zip(&mut times) {
            std::thread::sleep(SETTLE_TIME);
            call()?;
            let started = Instant::now();
            while started.elapsed() < ROUND_TIME {
                let before = Instant::now();
                call()?;
                times.push(before.elapsed());
            }
        }
    }
    Ok(times.into_iter().map(median).collect())
}

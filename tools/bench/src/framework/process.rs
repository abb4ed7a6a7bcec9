//! The time and memory that a process takes.

use std::io::{Error, Result};
use std::process::Command;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub time: Duration,
    pub peak_mib: f64,
}

/// Runs a command, which must succeed. Linux counts this process's own peak towards a child's, so
/// the caller must never hold a large input or output in memory.
pub(crate) fn run(command: &mut Command) -> Result<Cost> {
    let started = Instant::now();
    let child =
        command.spawn().map_err(|reason| Error::other(format!("cannot run {command:?}: {reason}")))?;
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, and `wait4` writes only through the two pointers.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage), usage)
    };
    if waited < 0 {
        return Err(Error::last_os_error());
    }
    if status != 0 {
        return Err(Error::other(format!("{command:?} failed")));
    }
    Ok(Cost { time: started.elapsed(), peak_mib: usage.ru_maxrss as f64 / 1024.0 })
}

//! MLIR is built without assertions, and some damaged input crashes it. That must still be a refusal.

use std::ffi::c_int;
use std::{mem, ptr};

const SIGNALS: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP];
const MESSAGE: &str = "error: upstream MLIR crashed on this input; `mlir-opt` may say more about it\n";

extern "C" fn refuse(_: c_int) {
    // SAFETY: both functions may be called from a signal handler, and the message is static.
    unsafe {
        libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        libc::_exit(1);
    }
}

/// Runs a call into MLIR. If it crashes, the process says so and exits with 1.
pub(super) fn guarded<T>(call: impl FnOnce() -> T) -> T {
    let swap = |signal: c_int, action: &libc::sigaction| {
        // SAFETY: all zeros is a valid `sigaction`, and both pointers are to live ones.
        unsafe {
            let mut old = mem::zeroed();
            libc::sigaction(signal, action, ptr::from_mut(&mut old));
            old
        }
    };
    // SAFETY: as above.
    let mut action: libc::sigaction = unsafe { mem::zeroed() };
    action.sa_sigaction = refuse as extern "C" fn(c_int) as usize;
    action.sa_flags = libc::SA_ONSTACK;
    let before = SIGNALS.map(|signal| (signal, swap(signal, &action)));
    let result = call();
    before.iter().for_each(|(signal, old)| _ = swap(*signal, old));
    result
}

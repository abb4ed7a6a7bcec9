//! The C runtime that compiled code calls: linked into this process for the JIT, and as text for
//! libraries to carry. `c/runtime.c` documents each function.

use std::ffi::{CStr, c_char, c_void};

/// The runtime's C11 source. Link it with `-lgomp`.
pub const SOURCE: &str = include_str!("../c/runtime.c");

/// The structs of the calling convention, for C. It may be included more than once.
pub const ABI: &str = include_str!("../c/abi.h");

/// What follows [`SOURCE`] in a program that calls packed functions.
pub const PACKED_SOURCE: &str = concat!(
    include_str!("../c/abi.h"),
    include_str!("../c/cblas.c"),
    include_str!("../c/tvm_ffi.c"),
    include_str!("../c/packed.c")
);

/// What follows [`SOURCE`] in a program that has dataflow regions.
pub const TASKS_SOURCE: &str = include_str!("../c/tasks.c");

/// The alignment in bytes of what [`terrace_alloc`] returns.
pub const HEAP_ALIGNMENT: u32 = 64;

/// The size in bytes of the largest temporary that goes on the stack.
pub const MAX_STACK_BUFFER: usize = 32 << 10;
/// The most that one function keeps there. Threads may have as little as a megabyte or two, which
/// nested calls share.
pub const MAX_STACK_FRAME: usize = 128 << 10;

/// Runs the iterations `begin..end` on the given captures, and returns a status.
pub type LoopBody = unsafe extern "C" fn(i64, i64, *mut c_void) -> i32;

unsafe extern "C" {
    pub safe fn terrace_alloc(bytes: i64) -> *mut c_void;
    pub fn terrace_free(data: *mut c_void);
    pub fn terrace_fail(kind: *const c_char, format: *const c_char, ...) -> i32;
    pub fn terrace_parallel_for(begin: i64, end: i64, body: LoopBody, captures: *mut c_void) -> i32;
    fn terrace_keep_failure(kept: *mut *mut c_void, iteration: i64);
    fn terrace_raise_kept(kept: *mut c_void) -> i32;
    fn terrace_call_packed(place: *const c_char, name: *const c_char, signature: *const c_char, ...) -> i32;
    fn terrace_run_tasks(
        place: *const c_char,
        plan: *const c_char,
        state: *mut i64,
        body: *const c_void,
        captures: *mut c_void,
    ) -> i32;
    fn terrace_wait(place: *const c_char, awaited: i64, state: *mut i64, subject: i64, ...) -> i32;
    pub safe fn terrace_last_error() -> *const c_char;
}

/// The names and addresses that a JIT must resolve.
pub fn symbols() -> [(&'static str, *const c_void); 9] {
    [
        ("terrace_alloc", terrace_alloc as *const c_void),
        ("terrace_call_packed", terrace_call_packed as *const c_void),
        ("terrace_free", terrace_free as *const c_void),
        ("terrace_fail", terrace_fail as *const c_void),
        ("terrace_keep_failure", terrace_keep_failure as *const c_void),
        ("terrace_raise_kept", terrace_raise_kept as *const c_void),
        ("terrace_run_tasks", terrace_run_tasks as *const c_void),
        ("terrace_wait", terrace_wait as *const c_void),
        ("terrace_parallel_for", terrace_parallel_for as *const c_void),
    ]
}

/// The message of this thread's latest failure in this process's copy of the runtime.
pub fn last_error() -> String {
    // SAFETY: the runtime returns its thread-local buffer, which is always terminated.
    unsafe { CStr::from_ptr(terrace_last_error()) }.to_string_lossy().into_owned()
}

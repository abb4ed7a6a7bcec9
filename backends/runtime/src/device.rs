//! OpenCL and CUDA devices, through the C runtime. `c/device.c` documents each function.

use crate::native::last_error;
use crate::{Error, Result};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{NonNull, null, null_mut};

/// What host code that starts kernels declares.
pub const INTERFACE: &str = include_str!("../c/device.h");

/// What follows [`SOURCE`](crate::native::SOURCE) in a program that starts kernels.
pub const SOURCE: &str = concat!(
    include_str!("../c/device.h"),
    include_str!("../c/driver.c"),
    include_str!("../c/opencl.c"),
    include_str!("../c/nvrtc.c"),
    include_str!("../c/cuda.c"),
    include_str!("../c/streams.c"),
    include_str!("../c/device.c")
);

/// The most parameters that a kernel has.
pub const MAX_OPERANDS: usize = 512;

/// A way to reach devices.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub enum Api {
    OpenCl,
    Cuda,
}

/// A device, as its driver describes it.
#[repr(C)]
pub struct Device {
    name: [u8; 128],
    is_gpu: i64,
    has_f64: i64,
    capability: i64,
    pub cores: i64,
    pub memory_bytes: i64,
    pub shared_bytes: i64,
    /// As much as a kernel can ask for.
    pub most_shared_bytes: i64,
    has_fast_shared: i64,
    /// The most threads in one block.
    pub threads: i64,
    pub threads_along: [i64; 3],
    handle: usize,
}

/// What a thread has asked of devices.
#[derive(Clone, Copy, Default, Debug)]
#[repr(C)]
pub struct Activity {
    pub launches: i64,
    /// The buffers on the device that stand for no parameter or constant.
    pub temporaries: i64,
    pub uploads: i64,
    pub downloads: i64,
    /// As the device's own events measure it.
    pub kernel_seconds: f64,
    pub copy_seconds: f64,
}

unsafe extern "C" {
    fn terrace_list_devices(api: Api, count: *mut c_int) -> *const Device;
    fn terrace_open_device(api: Api, choice: *const c_char) -> *const Device;
    fn terrace_watch_device(activity: *mut Activity);
    fn terrace_compile_cuda(
        source: *const c_char,
        capability: c_int,
        suffix: *const c_char,
        as_ptx: c_int,
    ) -> *mut c_char;
    fn terrace_build_program(program: *mut c_void) -> i32;
    fn terrace_drop_program(program: *mut c_void);
    fn terrace_upload(buffer: *mut c_void, host: *const c_void) -> i32;
    fn terrace_download(buffer: *mut c_void, host: *mut c_void) -> i32;
    fn terrace_lend(loan: *mut c_void, device_type: i32, device_id: i32) -> i32;
    fn terrace_end_loan(loan: *mut c_void);
    fn terrace_release(buffer: *mut c_void);
    fn terrace_dispatch(
        program: *mut c_void,
        kernel: c_int,
        variant: c_int,
        blocks: *const i64,
        count: c_int,
        operands: *const c_void,
    ) -> i32;
    fn free(data: *mut c_void);
}

/// The names and addresses that host code needs to start kernels.
pub fn symbols() -> [(&'static str, *const c_void); 6] {
    [
        ("terrace_dispatch", terrace_dispatch as *const c_void),
        ("terrace_download", terrace_download as *const c_void),
        ("terrace_end_loan", terrace_end_loan as *const c_void),
        ("terrace_lend", terrace_lend as *const c_void),
        ("terrace_release", terrace_release as *const c_void),
        ("terrace_upload", terrace_upload as *const c_void),
    ]
}

fn failure() -> Error {
    Error(last_error().trim_end().into())
}

fn terminated(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error(format!("expected no zero byte, found {text:?}")))
}

impl Api {
    /// Its devices, of which there is at least one.
    pub fn devices(self) -> Result<&'static [Device]> {
        let mut count = 0;
        // SAFETY: the runtime returns null or a static array of this length, which never changes again.
        unsafe {
            let first = terrace_list_devices(self, &mut count);
            if first.is_null() {
                Err(failure())
            } else {
                Ok(std::slice::from_raw_parts(first, count as usize))
            }
        }
    }

    /// Opens the one device that this process uses: the one at a position in the list or with `choice` in
    /// its name, else the one that is open, else that of `$TERRACE_DEVICE`, else a GPU, else the first.
    pub fn open(self, choice: Option<&str>) -> Result<&'static Device> {
        let choice = choice.map(terminated).transpose()?;
        // SAFETY: the result is null or one of `devices`.
        unsafe { terrace_open_device(self, choice.as_deref().map_or(null(), CStr::as_ptr)).as_ref() }
            .ok_or_else(failure)
    }
}

impl Device {
    pub fn name(&self) -> String {
        CStr::from_bytes_until_nul(&self.name).unwrap_or_default().to_string_lossy().trim().into()
    }

    pub fn is_gpu(&self) -> bool {
        self.is_gpu != 0
    }

    pub fn has_f64(&self) -> bool {
        self.has_f64 != 0
    }

    /// Whether shared memory is apart from main memory.
    pub fn has_fast_shared(&self) -> bool {
        self.has_fast_shared != 0
    }

    /// NVIDIA's compute capability, as 90 for 9.0.
    pub fn capability(&self) -> Option<u32> {
        (self.capability > 0).then_some(self.capability as u32)
    }
}

/// Runs `work`, and says what it asked of devices. Meanwhile each launch waits for its kernel.
pub fn watch<T>(work: impl FnOnce() -> T) -> (T, Activity) {
    struct Watching;
    impl Drop for Watching {
        fn drop(&mut self) {
            // SAFETY: null ends the watch.
            unsafe { terrace_watch_device(null_mut()) }
        }
    }
    let mut activity = Activity::default();
    // SAFETY: only this thread writes through the pointer, and only until the guard is dropped.
    unsafe { terrace_watch_device(&raw mut activity) };
    let guard = Watching;
    let result = work();
    drop(guard);
    (result, activity)
}

/// Compiles CUDA C++ with NVRTC, which needs no GPU. `suffix` is that of `sm_90a`, or empty.
pub fn compile_to_ptx(source: &str, capability: u32, suffix: &str) -> Result<String> {
    let (source, suffix) = (terminated(source)?, terminated(suffix)?);
    // SAFETY: the result is null, or a terminated string that the caller must free.
    unsafe {
        let code = terrace_compile_cuda(source.as_ptr(), capability as c_int, suffix.as_ptr(), 1);
        let code = NonNull::new(code).ok_or_else(failure)?.as_ptr();
        let text = CStr::from_ptr(code).to_string_lossy().into_owned();
        free(code.cast());
        Ok(text)
    }
}

/// The kernels of loaded host code, built for the open device until this is dropped.
pub struct Program(NonNull<c_void>);

// SAFETY: the runtime touches a program only under its lock.
unsafe impl Send for Program {}
// SAFETY: it has no method that takes `&self`.
unsafe impl Sync for Program {}

impl Program {
    /// # Safety
    /// `program` is a `terrace_program` that outlives the result.
    pub unsafe fn build(program: NonNull<c_void>) -> Result<Program> {
        // SAFETY: the caller vouches for the program.
        if unsafe { terrace_build_program(program.as_ptr()) } == 0 {
            Ok(Program(program))
        } else {
            Err(failure())
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: whoever built it vouched that it is still there.
        unsafe { terrace_drop_program(self.0.as_ptr()) }
    }
}

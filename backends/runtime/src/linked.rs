//! Plain C functions in the libraries that this process has loaded.

use std::path::Path;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

use crate::{Error, Result};

/// The most arguments that [`Function::call`] passes.
pub const MAX_ARGUMENTS: usize = 64;

const INTEGER_REGISTERS: usize = if cfg!(target_arch = "aarch64") { 8 } else { 6 };
const FLOAT_REGISTERS: usize = 8;
/// `libNAME.so` may be missing, or be a linker script, where `libNAME.so.N` is not.
const VERSIONS: std::ops::Range<u32> = 0..10;

/// Whether `--link` takes this as a file, rather than as the NAME in `libNAME.so`.
pub fn is_path(library: &str) -> bool {
    library.contains('/') || Path::new(library).is_file() && library.contains('.')
}

/// Loads a shared library for the life of the process, and makes its symbols visible to all code.
///
/// # Safety
/// The library's initialisers run, and must be sound.
pub unsafe fn link(library: &str) -> Result<()> {
    let files = match is_path(library) {
        true => vec![Path::new(".").join(library)],
        false => {
            let versioned = VERSIONS.rev().map(|version| format!("lib{library}.so.{version}"));
            [format!("lib{library}.so")].into_iter().chain(versioned).map(Into::into).collect()
        }
    };
    let mut first_failure = None;
    for file in files {
        // SAFETY: the caller vouches for the library.
        match unsafe { Library::open(Some(&file), RTLD_NOW | RTLD_GLOBAL) } {
            Ok(loaded) => {
                loaded.into_raw();
                return Ok(());
            }
            Err(reason) => _ = first_failure.get_or_insert(reason),
        }
    }
    let reason = first_failure.expect("a file was tried");
    let cause = std::error::Error::source(&reason).map_or(reason.to_string(), ToString::to_string);
    Err(Error(format!("cannot load the library '{library}': {cause}")))
}

/// An argument as a register holds it: an integer or address, or the bits of a float.
#[derive(Clone, Copy)]
pub enum Word {
    Integer(u64),
    Float(u64),
}

/// A C function in this process.
#[derive(Clone, Copy)]
pub struct Function(unsafe extern "C" fn());

impl Function {
    /// Looks in the linked libraries, the C library and libm.
    pub fn find(name: &str) -> Result<Function> {
        // SAFETY: the address is only called through `call`, and no library is ever unloaded.
        let found = unsafe { Library::this().get::<unsafe extern "C" fn()>(name) };
        found.map(|symbol| Function(*symbol)).map_err(|_| Error(missing(name)))
    }

    /// Calls it, and returns the register that holds a float result or an integer one.
    ///
    /// Linux on x86-64 and on AArch64 gives integers and floats their own registers, in order, and
    /// puts the rest on the stack in 8-byte slots that the caller removes. So one signature, with all
    /// the registers and many slots, serves every function of scalars and pointers.
    ///
    /// # Safety
    /// The function takes these arguments, and is sound on them.
    pub unsafe fn call(self, arguments: &[Word], returns_float: bool) -> u64 {
        assert!(arguments.len() <= MAX_ARGUMENTS);
        let (mut integers, mut floats, mut stack) = (Vec::new(), Vec::new(), Vec::new());
        for &argument in arguments {
            match argument {
                Word::Integer(word) if integers.len() < INTEGER_REGISTERS => integers.push(word),
                Word::Float(bits) if floats.len() < FLOAT_REGISTERS => floats.push(f64::from_bits(bits)),
                Word::Integer(word) | Word::Float(word) => stack.push(word),
            }
        }
        integers.resize(INTEGER_REGISTERS, 0);
        integers.extend(stack);
        integers.resize(MAX_ARGUMENTS, 0);
        floats.resize(FLOAT_REGISTERS, 0.0);
        macro_rules! call {
            ($result:ty; $($float:literal)*; $($word:literal)*) => {
                std::mem::transmute::<
                    unsafe extern "C" fn(),
                    unsafe extern "C" fn($(call!(@ $float f64),)* $(call!(@ $word u64),)*) -> $result,
                >(self.0)($(floats[$float],)* $(integers[$word],)*)
            };
            (@ $position:literal $ty:ty) => { $ty };
            ($result:ty) => {
                call!($result; 0 1 2 3 4 5 6 7;
                    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
                    36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63)
            };
        }
        // SAFETY: each argument is where the callee looks for it, and the caller vouches for the rest.
        unsafe { if returns_float { call!(f64).to_bits() } else { call!(u64) } }
    }
}

/// The message for a C function that no library has.
pub fn missing(name: &str) -> String {
    format!("there is no C function \"{name}\"; give its library with --link")
}

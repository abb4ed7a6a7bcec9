//! The system's OpenBLAS, loaded at run time.

use libloading::Library;
use std::ffi::{CStr, c_char, c_int};
use terrace_opt_driver::Failure;
use terrace_target::Cpu;

const ROW_MAJOR: c_int = 101;
const NO_TRANSPOSE: c_int = 111;

type Sgemm = unsafe extern "C" fn(
    c_int,
    c_int,
    c_int,
    c_int,
    c_int,
    c_int,
    f32,
    *const f32,
    c_int,
    *const f32,
    c_int,
    f32,
    *mut f32,
    c_int,
);

pub(crate) struct OpenBlas {
    sgemm: Sgemm,
    /// The name of the kernels that it chose.
    pub core: String,
    _library: Library,
}

impl OpenBlas {
    pub(crate) fn load() -> Result<OpenBlas, Failure> {
        // SAFETY: OpenBLAS's initialisers only start its threads, and the two symbols have these
        // signatures in cblas.h. The library outlives the pointer, as both are in the result.
        let loaded = unsafe {
            Library::new("libopenblas.so.0").and_then(|library| {
                let name = library.get::<unsafe extern "C" fn() -> *const c_char>("openblas_get_corename")?();
                let (sgemm, core) =
                    (*library.get("cblas_sgemm")?, CStr::from_ptr(name).to_string_lossy().into_owned());
                Ok(OpenBlas { sgemm, core, _library: library })
            })
        };
        loaded.map_err(|reason| {
            Failure::refused(format!("cannot load OpenBLAS ({reason}); install libopenblas-dev"))
        })
    }

    /// An OpenBLAS older than the CPU falls back to kernels for narrower vectors, and would be a
    /// weak peer. This is the value of `OPENBLAS_CORETYPE` that corrects it, if one is needed.
    pub(crate) fn better_core(&self, cpu: &Cpu) -> Option<&'static str> {
        let fitting: &[&str] = match cpu.vector_bits() {
            512 => &["SkylakeX", "Cooperlake", "SapphireRapids"],
            256 if cpu.has_fma() => &["Haswell", "Zen"],
            _ => return None,
        };
        (!fitting.contains(&self.core.as_str())).then_some(fitting[0])
    }

    /// `c = a * b`, for row-major `a` of `m` by `k` and `b` of `k` by `n`.
    pub(crate) fn multiply(&self, [m, k, n]: [usize; 3], a: &[f32], b: &[f32], c: &mut [f32]) {
        assert_eq!([a.len(), b.len(), c.len()], [m * k, k * n, m * n]);
        let [m, k, n] = [m, k, n].map(|size| c_int::try_from(size).expect("a size that BLAS takes"));
        let (a, b, c) = (a.as_ptr(), b.as_ptr(), c.as_mut_ptr());
        // SAFETY: the lengths of the three matrices were checked above.
        unsafe { (self.sgemm)(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, m, n, k, 1.0, a, k, b, n, 0.0, c, n) }
    }
}

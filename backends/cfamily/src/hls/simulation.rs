//! Running a design's C++ in this process, against the vendor's own types.

use super::{Design, HEADERS};
use std::env;
use std::ffi::{CStr, c_char, c_void};
use std::path::{Path, PathBuf};
use terrace_cc::{Build, Library};
use terrace_ir::{Loc, Name, Result, ensure, error};
use terrace_runtime::Array;

const FOLDER_VARIABLE: &str = "TERRACE_AP_TYPES";
const IN_HLS4ML: &str = "site-packages/hls4ml/templates/vivado/ap_types";
const MAX_MESSAGE_BYTES: usize = 16 << 10;

/// Without `-frounding-math`, GCC 12 turns `0.0f - (float)n` into a negation. Hidden symbols keep the
/// state of each loaded design its own.
const FLAGS: [&str; 3] = ["-pthread", "-frounding-math", "-fvisibility=hidden"];

type Bridge = unsafe extern "C" fn(*const *mut c_void, *const i64, *const i64, *mut c_char, usize) -> i32;

/// The folder of `ap_int.h`: the chosen one, else Vitis's, else hls4ml's in a nearby Python environment.
fn vendor_headers() -> Result<PathBuf> {
    let setting = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let has_types =
        |folder: &PathBuf| ["ap_int.h", "ap_fixed.h"].iter().all(|name| folder.join(name).is_file());
    if let Some(chosen) = setting(FOLDER_VARIABLE) {
        ensure!(
            has_types(&chosen),
            Loc::UNKNOWN,
            "expected a folder with ap_int.h and ap_fixed.h in ${FOLDER_VARIABLE}, found {}",
            chosen.display()
        );
        return Ok(chosen);
    }
    let installs =
        ["XILINX_HLS", "XILINX_VITIS"].into_iter().filter_map(setting).map(|root| root.join("include"));
    let command = env::current_exe().unwrap_or_default();
    let nearby = command.ancestors().map(|folder| folder.join(".venv"));
    let prefixes = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(setting).chain(nearby);
    let prefixes = prefixes.chain([".venv".into()]).chain(setting("HOME").map(|home| home.join(".local")));
    let pythons =
        prefixes.flat_map(|prefix| Path::read_dir(&prefix.join("lib")).into_iter().flatten().flatten());
    installs.chain(pythons.map(|python| python.path().join(IN_HLS4ML))).find(has_types).ok_or_else(|| {
        error!(
            Loc::UNKNOWN,
            "cannot find the vendor's ap_int.h: source the settings of Vitis, run `pip install --no-deps hls4ml` \
             in a virtual environment, or put its folder in ${FOLDER_VARIABLE}"
        )
    })
}

/// One public function of a design, compiled by the system's C++ compiler and loaded.
pub struct Simulation {
    library: Library,
    extents: Vec<Name>,
}

impl Simulation {
    /// Compiles the design's source as it is, with a function after it that converts the arguments.
    pub fn new(design: &Design, entry: Name) -> Result<Simulation> {
        let (source, vendor) = (design.source() + &design.bridge(entry)?, vendor_headers()?);
        let own = design.folders.iter().flat_map(|folder| [Path::new("-idirafter"), folder]);
        let build = HEADERS
            .iter()
            .try_fold(Build::cxx()?, |build, (name, text)| build.header(name, text))?
            .arguments([Path::new("-isystem"), &vendor].into_iter().chain(own))
            .file("design.cpp", source)?;
        // SAFETY: initialisers only fill tables, or are the user's own C++, which is asked to run.
        let library = unsafe { build.arguments(FLAGS).load()? };
        Ok(Simulation { library, extents: design.entry(entry)?.0.extents.clone() })
    }

    /// The extents whose values a call takes, in order.
    pub fn extents(&self) -> &[Name] {
        &self.extents
    }

    /// Calls the function on its parameters and then its results. A failure is its message.
    ///
    /// # Safety
    /// The arrays must have the element types and the shapes that the function has at these extents.
    pub unsafe fn call<'a>(
        &self,
        arrays: impl Iterator<Item = &'a mut Array>,
        extents: &[i64],
    ) -> Result<(), String> {
        let span =
            |array: &mut Array| (array.bytes_mut().as_mut_ptr().cast::<c_void>(), array.bytes().len() as i64);
        let (data, bytes): (Vec<_>, Vec<_>) = arrays.map(span).unzip();
        let mut message = vec![0u8; MAX_MESSAGE_BYTES];
        // SAFETY: the bridge has this signature, and the caller vouches for what it is given.
        let status = unsafe {
            let bridge =
                self.library.get::<Bridge>("terrace_simulate").map_err(|reason| reason.to_string())?;
            bridge(
                data.as_ptr(),
                bytes.as_ptr(),
                extents.as_ptr(),
                message.as_mut_ptr().cast(),
                message.len(),
            )
        };
        let message = CStr::from_bytes_until_nul(&message).unwrap_or_default();
        if status == 0 { Ok(()) } else { Err(message.to_string_lossy().into_owned()) }
    }
}

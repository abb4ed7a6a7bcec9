//! Object files and libraries, for every host target. Each holds the entry points, a plain C function
//! for each, and the runtime.

use super::plain::{Plain, plain_functions};
use super::{compile, external_calls, runtime};
use std::ffi::OsString;
use terrace_cc::{Build, Output};
use terrace_ir::{Body, Diagnostic, Loc, Result, error};
use terrace_runtime::linked;
use terrace_target::Target;

/// A library's own calls stay inside it. It is never unloaded, since OpenMP's threads outlive a call.
const LIBRARY_FLAGS: [&str; 4] = ["-Wl,-Bsymbolic-functions", "-Wl,-z,nodelete", "-ldl", "-pthread"];

/// What [`export`] makes.
pub struct Exported {
    /// The object file or the library.
    pub binary: Vec<u8>,
    /// A C header for its plain functions.
    pub header: String,
}

/// Packages a lowered module. `object` holds its entry points, if another back end has compiled them.
/// `libraries` are as `--link` gives them.
pub fn export(
    module: &Body,
    object: Option<&[u8]>,
    target: &Target,
    output: Output,
    libraries: &[String],
) -> Result<Exported> {
    let Plain { source: plain, header } = plain_functions(module)?;
    let cpu = target.cpu();
    let mut build = match object {
        Some(object) => Build::new(cpu)?.file("program.o", object)?.file("runtime.c", runtime(module))?,
        None => Build::new(cpu)?.file("program.o", compile(module, target, Output::Object)?)?,
    };
    build = build.file("plain.c", plain)?;
    if output == Output::Library {
        for library in libraries {
            build = build.arguments(link_arguments(library)?);
        }
        let all_defined = external_calls(module).next().map(|_| "-Wl,-z,defs");
        build = build.arguments(LIBRARY_FLAGS.into_iter().chain(all_defined));
    }
    let output = if output == Output::Object { Output::Merged } else { output };
    let binary = build.finish(output).map_err(|fault| blame_call(module, &fault).unwrap_or(fault))?;
    Ok(Exported { binary, header })
}

/// A library given as a file is found in the same folder at run time.
fn link_arguments(library: &str) -> Result<Vec<OsString>> {
    if !linked::is_path(library) {
        return Ok(vec![format!("-l{library}").into()]);
    }
    let path = std::path::absolute(library).and_then(|path| path.metadata().map(|_| path));
    let path = path.map_err(|reason| error!(Loc::UNKNOWN, "cannot link {library}: {reason}"))?;
    let folder = path.parent().unwrap_or(&path).into();
    Ok(vec!["-Xlinker".into(), "-rpath".into(), "-Xlinker".into(), folder, path.into()])
}

/// The call of a symbol that the linker has reported as undefined, in GNU ld's words or in LLD's.
fn blame_call(module: &Body, fault: &Diagnostic) -> Option<Diagnostic> {
    external_calls(module).find_map(|(ir, call)| {
        let name = call.name(ir);
        let reports = [format!("undefined reference to `{name}'"), format!("undefined symbol: {name}\n")];
        let is_missing = reports.iter().any(|report| fault.message().contains(report));
        is_missing.then(|| error!(ir.loc(call), "{}", linked::missing(&name)))
    })
}

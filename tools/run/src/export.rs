//! From a verified module to an object file or a library, with its header.

use crate::backend::lower;
use crate::{Options, schedule};
use terrace_cfamily::{Exported, Output};
use terrace_ir::{Body, Diagnostic, Loc, Result, bail};
use terrace_target::{Kind, Target};

/// Schedules and compiles every public function, and also returns the warnings. `libraries` are as
/// `--link` gives them.
pub fn export(
    mut module: Body,
    options: &Options,
    output: Output,
    libraries: &[String],
) -> Result<(Exported, Vec<Diagnostic>), Vec<Diagnostic>> {
    let mut warnings = schedule(&mut module, &options.target, options.schedule)?;
    warnings.extend(lower(&mut module, options)?);
    let exported = package(&module, &options.target, output, libraries).map_err(|fault| vec![fault])?;
    Ok((exported, warnings))
}

fn package(module: &Body, target: &Target, output: Output, libraries: &[String]) -> Result<Exported> {
    let object: Option<Vec<u8>> = match target.kind() {
        Kind::C | Kind::OpenCl | Kind::Cuda => None,
        #[cfg(feature = "llvm")]
        Kind::Llvm => Some(terrace_llvm::compile(module, target.cpu(), terrace_llvm::Artefact::Object)?),
        kind => bail!(Loc::UNKNOWN, "this build makes no object or library for the {} target", kind.name()),
    };
    terrace_cfamily::export(module, object.as_deref(), target, output, libraries)
}

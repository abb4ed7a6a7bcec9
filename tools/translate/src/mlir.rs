//! Upstream MLIR, which only a build with the `mlir` feature has.

use crate::Flags;
use terrace_opt_driver::Failure;

#[cfg(feature = "mlir")]
pub(crate) fn import(flags: &Flags) -> Result<String, Failure> {
    let (name, bytes) = terrace_opt_driver::read_file(&flags.file)?;
    let name = flags.source_name.as_ref().unwrap_or(&name);
    let imported = terrace_mlir::import(name, &bytes, flags.entry.as_deref())?;
    terrace_opt_driver::report(&imported.warnings);
    Ok(flags.print(&imported.module))
}

#[cfg(feature = "mlir")]
pub(crate) fn export(flags: &Flags) -> Result<String, Failure> {
    let exported = terrace_mlir::export(terrace_opt_driver::load(&flags.file)?, flags.mlir_print_debuginfo)?;
    terrace_opt_driver::report(&exported.warnings);
    Ok(exported.text)
}

#[cfg(not(feature = "mlir"))]
pub(crate) use {missing as export, missing as import};

#[cfg(not(feature = "mlir"))]
pub(crate) fn missing(_: &Flags) -> Result<String, Failure> {
    Err(Failure::refused(
        "this build of Terrace cannot read or write upstream MLIR's dialects: \
         build it with the cargo feature `mlir`, which needs MLIR 22",
    ))
}

//! Reading a program in any format that can be run.

use crate::{Failure, upstream};
use std::path::Path;
use terrace_ir::{Body, Diagnostic, Source};
use terrace_opt_driver::{check, read_file, report, run_passes};

enum Format {
    /// In our dialects or in upstream's.
    Mlir,
    TvmScript,
}

impl Format {
    /// A file's name tells where it can, and otherwise its text.
    fn of(path: &Path, source: Source) -> Format {
        let marks_prim_func = |line: &str| line.trim_start().starts_with('@') && line.contains(".prim_func");
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("py") => Format::TvmScript,
            Some("mlir") => Format::Mlir,
            _ if source.text().lines().any(marks_prim_func) => Format::TvmScript,
            _ => Format::Mlir,
        }
    }
}

/// Reads and checks the program in a file, or on standard input for `-`. Warnings are reported.
pub fn load(path: &Path) -> Result<Body, Failure> {
    load_entry(path, None)
}

/// As [`load`], but an importer may leave out what `entry` does not need.
pub fn load_entry(path: &Path, entry: Option<&str>) -> Result<Body, Failure> {
    let mut module = read(path, entry)?;
    report(&lower_other_dialects(&mut module)?);
    Ok(module)
}

/// Runs the lowerings of users' dialects, and returns their warnings. It comes before all else, since they may
/// change signatures, and their ops need have no evaluator.
pub fn lower_other_dialects(module: &mut Body) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let passes = terrace_rewrite::lowerings();
    if passes.steps().is_empty() {
        return Ok(Vec::new());
    }
    let warnings = run_passes(&passes, module, None, true)?;
    check(module)?;
    Ok(warnings)
}

fn read(path: &Path, entry: Option<&str>) -> Result<Body, Failure> {
    let (name, bytes) = read_file(path)?;
    if bytes.starts_with(terrace_parser::BYTECODE_MAGIC) {
        return upstream::import(&name, &bytes, None, entry);
    }
    let source = terrace_parser::decode_source(&name, bytes)?;
    match Format::of(path, source) {
        Format::Mlir => upstream::load_text(source, entry),
        Format::TvmScript => {
            let imported = terrace_tvmscript::import(source, entry)?;
            report(&imported.diagnostics);
            Ok(imported.module)
        }
    }
}

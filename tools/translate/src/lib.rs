//! The translate tool: other formats to and from our IR.

mod mlir;

use clap::{Args, Parser};
use std::path::PathBuf;
use std::process::ExitCode;
use terrace_ir::{Body, PrintOptions, print};
use terrace_opt_driver::{Failure, read_flags, read_source, report, run_command, write_output};

/// Translates between other formats and Terrace's IR.
#[derive(Parser)]
#[command(version, args_override_self = true)]
struct Flags {
    /// The input, or - for standard input
    file: PathBuf,

    #[command(flatten)]
    direction: Direction,

    /// Where to write [default: standard output]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Import only this function, and what it calls
    #[arg(long, value_name = "NAME", conflicts_with = "export_mlir")]
    entry: Option<String>,

    /// The name by which messages call MLIR that is imported from standard input
    #[arg(long, value_name = "NAME", hide = true)]
    source_name: Option<String>,

    /// Print each op's place in the input, so that later diagnostics name it
    #[arg(long)]
    mlir_print_debuginfo: bool,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct Direction {
    /// Read the prim_funcs of a Python file, without running it
    #[arg(long)]
    import_tvmscript: bool,

    /// Read text or bytecode in upstream MLIR's dialects: linalg, tensor, scf, affine, memref and others
    #[arg(long)]
    import_mlir: bool,

    /// Write te as upstream's linalg, and tir as its scf, memref and vector
    #[arg(long)]
    export_mlir: bool,
}

const EXAMPLES: &[&str] = &[
    "--import-tvmscript kernels.py -o kernels.mlir",
    "--import-tvmscript kernels.py | terrace-opt - --target llvm --print-auto-schedule",
    "--import-mlir linalg.mlir -o te.mlir",
    "--export-mlir te.mlir | mlir-opt --canonicalize",
];

/// The whole `main` of a translate tool.
pub fn translate_main() -> ExitCode {
    run_command(|| {
        let flags: Flags = read_flags(EXAMPLES);
        let text = match flags.direction {
            Direction { import_mlir: true, .. } => mlir::import(&flags)?,
            Direction { export_mlir: true, .. } => mlir::export(&flags)?,
            _ => flags.print(&import_tvmscript(&flags)?),
        };
        write_output(flags.output.as_deref(), text.as_bytes())
    })
}

impl Flags {
    fn print(&self, module: &Body) -> String {
        print(module, PrintOptions { locations: self.mlir_print_debuginfo, ..Default::default() })
    }
}

fn import_tvmscript(flags: &Flags) -> Result<Body, Failure> {
    let imported = terrace_tvmscript::import(read_source(&flags.file)?, flags.entry.as_deref())?;
    report(&imported.diagnostics);
    Ok(imported.module)
}

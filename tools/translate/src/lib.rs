//! The translate tool: other formats to and from our IR.

use clap::{Args, Parser};
use std::path::PathBuf;
use std::process::ExitCode;
use terrace_ir::{Body, PrintOptions, print};
use terrace_opt_driver::{Failure, read_source, report, run_command, write_output};

/// Translates between other formats and Terrace's IR.
#[derive(Parser)]
#[command(name = "terrace-translate", version, args_override_self = true, after_help = EXAMPLES)]
struct Flags {
    /// The input, or - for standard input
    file: PathBuf,

    #[command(flatten)]
    direction: Direction,

    /// Where to write [default: standard output]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,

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
}

const EXAMPLES: &str = "Examples:
  terrace-translate --import-tvmscript kernels.py -o kernels.mlir
  terrace-translate --import-tvmscript kernels.py | terrace-opt - --target llvm --print-auto-schedule";

/// The whole `main` of a translate tool.
pub fn translate_main() -> ExitCode {
    run_command(|| {
        let flags = Flags::parse();
        let text = flags.print(&import_tvmscript(&flags)?);
        write_output(flags.output.as_deref(), text.as_bytes())
    })
}

impl Flags {
    fn print(&self, module: &Body) -> String {
        print(module, PrintOptions { locations: self.mlir_print_debuginfo, ..Default::default() })
    }
}

fn import_tvmscript(flags: &Flags) -> Result<Body, Failure> {
    let imported = terrace_tvmscript::import(read_source(&flags.file)?, None)?;
    report(&imported.diagnostics);
    Ok(imported.module)
}

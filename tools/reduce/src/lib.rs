//! The reducer: makes an input smaller, one edit at a time, for as long as a test still accepts it.

mod edits;
mod search;
mod test;

use clap::Parser;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use terrace_opt_driver::{Failure, read_flags, read_source, run_command, write_output};
use test::Test;

const EXAMPLES: &[&str] = &[
    "big.mlir --test 'terrace-run {} --check 2>&1 | grep -q differs' -o small.mlir",
    "crash.mlir --test 'terrace-opt --canonicalize {} 2>&1 | grep -q panicked'",
    "in.mlir --test ./still-fails.sh",
];

/// Shrinks an input for as long as a test still finds the failure in it.
#[derive(Parser)]
#[command(version, args_override_self = true)]
struct Flags {
    /// The input, or - for standard input
    file: PathBuf,

    /// A shell command that exits 0 if the failure shows. {} stands for the file; without it, the file is the last argument
    #[arg(long, value_name = "COMMAND")]
    test: String,

    /// Write here rather than to standard output
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,

    /// The seconds after which a run of the test counts as not showing the failure
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: u64,
}

/// The whole `main` of a reduce tool. It edits every op that the program links.
pub fn reduce_main() -> ExitCode {
    run_command(|| {
        let flags: Flags = read_flags(EXAMPLES);
        let original = read_source(&flags.file)?.text();
        let mut test = Test::new(&flags.test, Duration::from_secs(flags.timeout))?;
        if !test.accepts(&original)? {
            return Err(Failure::refused(
                "expected the test to exit 0 on the input as it is, but it does not",
            ));
        }
        let reduced = match search::reduce_ir(&original, &mut test)? {
            Some(reduced) => reduced,
            None => search::reduce_lines(&original, &mut test)?,
        };
        let (before, after, runs) = (original.lines().count(), reduced.lines().count(), test.runs());
        _ = writeln!(std::io::stderr(), "reduced {before} lines to {after} in {runs} runs of the test");
        write_output(flags.output.as_deref(), reduced.as_bytes())
    })
}

//! The command line of the tuner.

use crate::{search, trial};
use clap::Parser;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use terrace_ir::Name;
use terrace_opt_driver::{parse_dimension, read_flags, run_command};
use terrace_run_driver::{Choice, DEFAULT_TARGET};
use terrace_target::Target;

const EXAMPLES: &[&str] = &[
    "matmul.mlir --dim m=512,k=512,n=512 --budget 60 -o tuned.mlir",
    "conv2d.mlir --target cuda --budget 300 -o tuned.mlir",
    "tuned.mlir --schedule tuned_conv2d --target cuda --seed 1 -o tuned.mlir",
];

/// Searches for a faster schedule, and saves the program with the best that it finds.
#[derive(Parser)]
#[command(version, args_override_self = true)]
pub(crate) struct Flags {
    /// The program, in any format that terrace-run takes, or - for standard input
    pub file: PathBuf,

    /// What runs it: llvm, c, opencl or cuda
    #[arg(long, value_name = "T", default_value = DEFAULT_TARGET)]
    pub target: Target,

    /// The device for opencl or cuda, as for terrace-run
    #[arg(long, value_name = "D")]
    pub device: Option<String>,

    /// How long to search
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    pub budget: Duration,

    /// Stop sooner, once this many candidates have run or failed to
    #[arg(long, value_name = "N")]
    pub trials: Option<usize>,

    /// Where to start: auto, or a schedule in the file
    #[arg(long, value_name = "S", default_value = "auto")]
    pub schedule: Choice,

    /// The function to tune [default: the only function, else the only public one]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,

    /// The value of an extent to tune for
    #[arg(long, value_name = "NAME=N", value_parser = parse_dimension, value_delimiter = ',')]
    pub dim: Vec<(Name, i64)>,

    /// The seed of the inputs and of the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// A shared library with C functions that the program calls, as for terrace-run
    #[arg(long, value_name = "LIB")]
    pub link: Vec<String>,

    /// Where to save, which happens at each improvement [default: standard output, at the end]
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// Run trials for a parent, on the copy of the program in this file
    #[arg(long, hide = true)]
    pub worker: Option<PathBuf>,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds that is at least 0")
}

/// The whole `main` of the tuner.
pub fn tune_main() -> ExitCode {
    let flags: Flags = read_flags(EXAMPLES);
    run_command(|| match &flags.worker {
        Some(program) => trial::serve(&flags, program),
        None => search::run(&flags),
    })
}

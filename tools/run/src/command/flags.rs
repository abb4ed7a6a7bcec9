//! The command line of a run tool.

use crate::{Choice, DEFAULT_TARGET};
use clap::Parser;
use clap::builder::NonEmptyStringValueParser;
use std::path::PathBuf;
use terrace_interp::Values;
use terrace_ir::Name;
use terrace_opt_driver::{Random, parse_dimension};
use terrace_target::Target;

pub(super) const EXAMPLES: &[&str] = &[
    "matmul.mlir --input '[[1,2],[3,4]]' --input '[[5],[6]]'",
    "matmul.mlir --input a=a.npy --input b=b.npy --output c.npy",
    "matmul.mlir --dim m=64 --dim k=100 --dim n=33 --check",
    "matmul.mlir --dim m=1024,k=1024,n=1024 --bench --json",
    "matmul.mlir --target opencl --device 0 --dim m=1024,k=1024,n=1024 --bench",
    "kernels.py --entry softmax --dim n=100 --check",
    "--list-devices",
];

/// Compiles a program and runs it.
#[derive(Parser)]
#[command(version, args_override_self = true)]
pub(super) struct Flags {
    /// The program, in our dialects, in upstream MLIR's or in TVMScript, or - for standard input
    #[arg(required_unless_present = "list_devices")]
    pub file: Option<PathBuf>,

    /// What runs it, such as interp, llvm, llvm:x86-64-v3, opencl or cuda
    #[arg(long, value_name = "T", default_value = DEFAULT_TARGET)]
    pub target: Target,

    /// The device for opencl or cuda: its number in --list-devices, or a part of its name [default: a GPU]
    #[arg(long, value_name = "D", value_parser = NonEmptyStringValueParser::new())]
    pub device: Option<String>,

    /// Print the devices of the target, or of both opencl and cuda, and run nothing
    #[arg(long, conflicts_with = "file")]
    pub list_devices: bool,

    /// auto, none, or a schedule in the file [default: the file's first for the target, else auto]
    #[arg(long, value_name = "S")]
    pub schedule: Option<Choice>,

    /// The function to run [default: the only function, else the only public one]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,

    /// A .npy file, a number, or an array such as '[[1,2],[3,4]]'; for the next parameter, or as NAME=V
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    pub input: Vec<String>,

    /// A file for the next output: the results, then the buffers that the function writes
    #[arg(long, value_name = "F.npy")]
    pub output: Vec<PathBuf>,

    /// The value of an extent
    #[arg(long, value_name = "NAME=N", value_parser = parse_dimension, value_delimiter = ',')]
    pub dim: Vec<(Name, i64)>,

    /// The seed of the random inputs that are used when there is no --input
    #[arg(long, value_name = "N", conflicts_with = "input")]
    pub seed: Option<u64>,

    /// What random floats are like [default: uniform]
    #[arg(long, value_name = "KIND", conflicts_with = "input")]
    random: Option<Random>,

    /// A shared library with C functions that the program calls: its file, or the NAME of libNAME.so
    #[arg(long, value_name = "LIB")]
    pub link: Vec<String>,

    /// Compare with the interpreter on the unscheduled program
    #[arg(long)]
    pub check: bool,

    /// Print the median time of a call, and the time to compile
    #[arg(long)]
    pub bench: bool,

    /// Interpret with streams that grow as they must, and print the depth that each needed
    #[arg(long, conflicts_with_all = ["check", "bench", "output"])]
    pub stream_depths: bool,

    /// Print one JSON object rather than text
    #[arg(long)]
    pub json: bool,

    /// Check every access in host code, as the interpreter does
    #[arg(long)]
    pub bounds_checks: bool,
}

impl Flags {
    pub(crate) fn values(&self) -> Values {
        self.random.unwrap_or_default().into()
    }
}

//! The benchmarks. They run from the root of the checkout, where `examples/` is.

mod call;
mod compile_time;
mod framework;
mod import;
mod matmul;
mod openblas;
mod simulate;
mod timing;

use clap::{Parser, Subcommand};
use std::process::ExitCode;
use terrace_opt_driver::run_command;
use terrace_target::Target;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Measures Terrace. Every result is checked before it is timed.
#[derive(Parser)]
#[command(version)]
struct Flags {
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(Subcommand)]
enum Benchmark {
    /// examples/matmul.mlir beside OpenBLAS, on one thread and on all
    Matmul {
        /// The targets to time
        #[arg(long, default_value = "llvm")]
        target: Vec<Target>,
        /// Measure in this process, whose environment has set this many threads
        #[arg(long, hide = true)]
        threads: Option<usize>,
    },
    /// The time to compile each example, and to apply a schedule of 100 steps
    Compile,
    /// The time to import 5,000 lines of TVMScript and of linalg, and an imported kernel beside its te form
    Import,
    /// The cost of calling a tiny kernel in an exported library from C
    Call,
    /// Hardware designs on llvm beside their Vitis C++ under g++ -O2
    Simulate,
    /// terrace-opt beside mlir-opt on a million ops, its start-up, and how its time grows
    Framework(framework::Flags),
}

fn main() -> ExitCode {
    run_command(|| match Flags::parse().benchmark {
        Benchmark::Matmul { threads: None, .. } => matmul::for_each_thread_count(),
        Benchmark::Matmul { target, threads: Some(threads) } => matmul::measure(&target, threads),
        Benchmark::Import => import::measure(),
        Benchmark::Call => call::measure(),
        Benchmark::Simulate => simulate::measure(),
        Benchmark::Compile => compile_time::measure(),
        Benchmark::Framework(flags) => framework::measure(&flags),
    })
}

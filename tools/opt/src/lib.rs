//! The opt tool as a library, and what every command shares: reading a program, drawing
//! diagnostics, writing output and choosing the exit code.

mod command_line;
mod failure;
mod input;
mod opt;
mod output;
mod report;
mod reproducer;
mod seeded;

pub use command_line::read_flags;
pub use failure::{Failure, run_command};
pub use input::{check, load, parse_checked, read_file, read_source};
pub use opt::opt_main;
pub use output::{Draft, replace_file, write_output};
pub use report::report;
pub use reproducer::run_passes;
pub use seeded::{Random, parse_dimension};

// Naming a crate links it, which registers its ops and passes.
use terrace_dialects as _;
use terrace_passes as _;

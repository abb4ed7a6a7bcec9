//! The fuzzer. A case is a random program with a random or automatic schedule, and follows from a
//! seed and its number alone. Each is compared with the interpreter on the unscheduled program.

mod case;
mod command;
mod dice;
mod moves;
mod program;
mod tally;
mod worker;

pub use command::fuzz_main;

//! Automatic schedules, and the choice between them and written ones. A rule looks at how a block
//! accesses its buffers, and takes ordinary schedule steps.

mod choice;
mod cpu;
mod fusion;
mod gpu;
mod hardware;
mod pattern;
mod product;
mod steps;

pub use choice::{APPLY_SCHEDULE, Choice, PRINT_AUTO_SCHEDULE, requantized, schedule_pipeline, schedules};

//! The reference interpreter, which defines what `te` and `tir` mean, and the comparator that
//! decides whether another way of running a program agrees with it.
//!
//! A [`Signature`] binds arrays to a function as [`Arguments`]. An [`Interpreter`], or any other
//! back end, runs on them in place. A [`Reference`] then judges the outputs.

mod bounds;
mod check;
mod code;
mod compile;
mod depths;
mod flow;
mod interpreter;
mod machine;
mod signature;

pub use check::{Agreement, Coverage, Reference};
pub use compile::check_externs;
pub use depths::{StreamDepth, stream_depths};
pub use interpreter::Interpreter;
pub use signature::{Arguments, Extents, Port, Signature, Values};

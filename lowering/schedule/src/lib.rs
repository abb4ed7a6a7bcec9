//! Schedules: steps that rearrange a `tir` function without changing what it computes.
//!
//! A primitive is an op of the `sched` dialect that implements [`Primitive`]. It runs inside a
//! transaction, so it may change the IR first and judge the result; a refusal undoes everything.

extern crate terrace_ir as terrace;

mod checks;
mod directives;
mod find;
mod hardware;
mod intrinsics;
mod loops;
mod nest;
mod placement;
mod reductions;
mod schedule;
mod stage;
mod step;
mod storage;

pub use hardware::{Side, add_functions, changes_results};
pub use intrinsics::{Intrinsic, Operand};
pub use loops::Tail;
pub use nest::text_order;
pub use schedule::{BlockHandle, LoopHandle, Observer, Schedule, replay};
pub use step::{Primitive, Step};
pub use storage::BufferName;
#[doc(hidden)]
pub use terrace::__private::inventory as __inventory;

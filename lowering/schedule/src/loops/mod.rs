//! Primitives that rearrange loops and leave blocks where they are.

mod fuse;
mod kind;
mod merge;
mod pipeline_copies;
mod rebind;
mod reorder;
mod run_ahead;
mod specialize;
mod split;
mod unit_loop;

pub use split::Tail;

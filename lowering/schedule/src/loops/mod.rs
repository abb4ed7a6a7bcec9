//! Primitives that rearrange loops and leave blocks where they are.

mod fuse;
mod kind;
mod merge;
mod rebind;
mod reorder;
mod run_ahead;
mod specialize;
mod split;

pub use split::Tail;

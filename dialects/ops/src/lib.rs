//! Terrace's own dialects. They use only what the core offers to any dialect.

extern crate terrace_ir as terrace;

pub mod arith;
mod boundary;
pub mod builtin;
mod combiner;
pub mod constraints;
pub mod external;
pub mod func;
pub mod hls;
pub mod math;
mod regions;
pub mod rt;
pub mod sched;
mod shaped;
pub mod simt;
pub mod te;
pub mod tile;
pub mod tir;

pub use boundary::boundary_of;
pub use combiner::Combiner;
pub use shaped::{
    Element, MAX_INT_WIDTH, Shaped, bytes_of, dense_strides, element_bytes, number_width, position_in,
    reads_as, zero_of,
};

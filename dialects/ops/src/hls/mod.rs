//! The `hls` dialect: what hardware needs beyond `tir`.

pub mod bits;
mod constant;
pub mod fixed;
mod format;
pub mod record;

pub use constant::{Constant, raw_type};
pub use format::{FixedType, Format, Overflow, Rounding, UFixedType};

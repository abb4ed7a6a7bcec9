//! Numbers that machines lack, in terms of those that they have.

mod bits;
mod fixed;
mod floats;
mod lower;
mod vitis;
mod wide;

pub use lower::LOWER_NUMBERS;
pub use vitis::EXPAND_FOR_VITIS;
pub use wide::EXPAND_WIDE_INTEGERS;
pub(crate) use wide::LIMBS_ATTR;

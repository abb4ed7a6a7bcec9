//! Primitives for reductions.

mod decompose;
mod rfactor;

pub(crate) use decompose::split_off_init;

//! The passes. Each is declared beside its code, and can be run alone by its name.

pub mod general;
pub mod low;
pub mod tensor;

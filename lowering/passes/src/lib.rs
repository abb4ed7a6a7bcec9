//! The passes. Each is declared beside its code, and can be run alone by its name.

pub mod general;
pub mod tensor;

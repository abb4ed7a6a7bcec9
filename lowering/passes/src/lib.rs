//! The passes. Each is declared beside its code, and can be run alone by its name.

pub mod buffers;
pub mod dataflow;
pub mod device;
pub mod estimate;
pub mod general;
pub mod gpu;
pub mod hardware;
pub mod loops;
pub mod low;
pub mod numbers;
pub mod pipeline;
pub mod recover;
mod splice;
mod supported;
pub mod tensor;

pub use supported::CHECK_SUPPORTED;

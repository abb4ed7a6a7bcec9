//! The `simt` dialect: code that each thread of a GPU runs for itself.

mod threads;

pub use threads::{Barrier, Launch, ShuffleXor};

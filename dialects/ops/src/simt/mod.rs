//! The `simt` dialect: code that each thread of a GPU runs for itself, and the host code around it.

mod background;
mod hardware;
mod kernels;
mod memory;
mod products;
mod threads;
mod tiles;

pub use background::*;
pub use hardware::Hardware;
pub use kernels::{ALIGNED_ATTR, Dispatch, ESTIMATE_ATTR, Fail, KERNEL_ATTR, bounded_indices, launch_of};
pub use memory::{DeviceAlloc, DeviceBufferType, Download, Lend, Outdate, Upload};
pub use products::*;
pub use threads::{Barrier, Launch, ShuffleXor};
pub use tiles::*;

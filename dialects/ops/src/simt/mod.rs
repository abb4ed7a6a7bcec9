//! The `simt` dialect: code that each thread of a GPU runs for itself, and the host code around it.

mod kernels;
mod memory;
mod threads;

pub use kernels::{ALIGNED_ATTR, Dispatch, Fail, KERNEL_ATTR, bounded_indices, launch_of};
pub use memory::{DeviceAlloc, DeviceBufferType, Download, Outdate, Upload};
pub use threads::{Barrier, Launch, ShuffleXor};

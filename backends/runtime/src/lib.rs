//! What exists at run time: host arrays, `.npy` files, the entry ABI, and the C runtime that compiled
//! code calls. Knows nothing of the IR.

mod array;
mod call;
pub mod device;
mod dtype;
pub mod ffi;
pub mod linked;
pub mod native;
pub mod npy;
pub mod packed;

use std::fmt;

pub use array::{Array, Element};
pub use call::{Argument, Call, Entry};
pub use dtype::{Boundary, DType, Sign};

/// A failure, as a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub type Result<T, E = Error> = std::result::Result<T, E>;

//! Buffers on the device, and copies to and from them. A device buffer remembers whether it or its
//! twin on the host was written last, so a copy that would change nothing is not made.

use crate::constraints::BUFFER;
use crate::shaped;
use crate::tir::BufferType;
use terrace::{Constraint, Expr, Type, Validate, Value, dialect_type, interface, op};

/// A dense array in the device's memory, which only kernels and copies touch.
#[dialect_type("simt.buffer")]
pub struct DeviceBufferType {
    /// The extent of each axis.
    pub shape: Vec<Expr>,
    /// The type of the elements.
    pub element: Type,
}

const DEVICE_BUFFER: Constraint = Constraint { description: "a !simt.buffer", accepts: DeviceBufferType::is };

impl From<BufferType> for DeviceBufferType {
    fn from(BufferType { shape, element, .. }: BufferType) -> Self {
        DeviceBufferType { shape, element }
    }
}

#[interface]
impl Validate for DeviceBufferType {
    fn validate(&self) -> Result<(), String> {
        shaped::validate(&self.shape, self.element)
    }
}

/// Fresh storage on the device, which lasts to the end of the enclosing block.
/// If its `twin` is a parameter that the caller has lent, it is that parameter's own memory.
#[op("simt.alloc", allocates, format = "{for $twin} attr-dict : type($buffer)")]
pub struct DeviceAlloc {
    /// The parameter or constant that it stands for. A temporary has none.
    #[operand(is = BUFFER)]
    twin: Option<Value>,
    #[result(is = DEVICE_BUFFER)]
    buffer: Value,
}

/// If an argument is on a CUDA device, lends it to kernels for the rest of the call, which then runs on the
/// caller's stream. It fails if that is not the device in use.
#[op("simt.lend", reads, writes, format = "$tensor")]
pub struct Lend {
    #[operand(type = crate::rt::TensorType {}.into())]
    tensor: Value,
}

/// Records that the twin on the host is newer than a device buffer.
#[op("simt.outdate", writes, format = "$device")]
pub struct Outdate {
    #[operand(is = DEVICE_BUFFER)]
    device: Value,
}

/// Copies a buffer to the device, if its twin there is outdated.
#[op("simt.upload", reads, writes, format = "$host to $device")]
pub struct Upload {
    #[operand(is = BUFFER)]
    host: Value,
    #[operand(type = DeviceBufferType::from(BufferType::of(host)?).into())]
    device: Value,
}

/// Waits for the device and copies a buffer back, if a kernel has written it since the last copy.
#[op("simt.download", reads, writes, format = "$host from $device")]
pub struct Download {
    #[operand(is = BUFFER)]
    host: Value,
    #[operand(type = DeviceBufferType::from(BufferType::of(host)?).into())]
    device: Value,
}

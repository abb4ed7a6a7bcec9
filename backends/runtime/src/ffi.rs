//! The structs of DLPack and of tvm-ffi's calling convention.

use std::ffi::c_void;

use crate::DType;

/// `DLDeviceType` of host memory.
pub const DEVICE_CPU: i32 = 1;
pub const DEVICE_CUDA: i32 = 2;

/// Values of [`Any::type_index`].
pub mod type_index {
    pub const NONE: i32 = 0;
    pub const INT: i32 = 1;
    pub const BOOL: i32 = 2;
    pub const FLOAT: i32 = 3;
    /// A pointer to a [`DLTensor`](super::DLTensor).
    pub const DLTENSOR: i32 = 7;
    /// A pointer to an object with a `DLTensor` at [`TENSOR_OBJECT_OFFSET`](super::TENSOR_OBJECT_OFFSET).
    pub const TENSOR_OBJECT: i32 = 70;
}

pub const TENSOR_OBJECT_OFFSET: usize = 24;

/// The symbol under which a function's entry point is exported.
pub fn entry_symbol(function: &str) -> String {
    format!("__tvm_ffi_{function}")
}

/// Takes an unused handle, the arguments, their count and a slot for a result. Returns 0, or -1 on failure.
pub type EntryFn = unsafe extern "C" fn(*mut c_void, *const Any, i32, *mut Any) -> i32;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DLDevice {
    pub device_type: i32,
    pub device_id: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DLDataType {
    pub code: u8,
    pub bits: u8,
    pub lanes: u16,
}

impl DLDataType {
    /// The three fields as one little-endian word, which generated code compares at once.
    pub fn packed(self) -> u32 {
        u32::from(self.code) | u32::from(self.bits) << 8 | u32::from(self.lanes) << 16
    }
}

impl From<DType> for DLDataType {
    fn from(dtype: DType) -> DLDataType {
        let code = match dtype {
            DType::I8 | DType::I16 | DType::I32 | DType::I64 => 0,
            DType::U8 | DType::U16 | DType::U32 | DType::U64 => 1,
            DType::F16 | DType::F32 | DType::F64 => 2,
            DType::BF16 => 4,
            DType::Bool => 6,
        };
        DLDataType { code, bits: dtype.size() as u8 * 8, lanes: 1 }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DLTensor {
    pub data: *mut c_void,
    pub device: DLDevice,
    pub ndim: i32,
    pub dtype: DLDataType,
    pub shape: *const i64,
    /// In elements. Null means dense and row-major.
    pub strides: *const i64,
    pub byte_offset: u64,
}

/// One argument: a type index and eight bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Any {
    pub type_index: i32,
    pub padding: u32,
    /// An `i64`, the bits of an `f64`, or an address.
    pub payload: u64,
}

impl Any {
    pub const NONE: Any = Any::new(type_index::NONE, 0);

    pub const fn new(type_index: i32, payload: u64) -> Any {
        Any { type_index, padding: 0, payload }
    }

    pub fn tensor(tensor: *const DLTensor) -> Any {
        Any::new(type_index::DLTENSOR, tensor.expose_provenance() as u64)
    }
}

//! Dense row-major arrays in host memory.

use std::fmt;

use half::{bf16, f16};

use crate::{DType, Error, Result};

const ALIGNMENT: usize = 64;

/// A Rust type whose values are the elements of one [`DType`].
pub trait Element: bytemuck::Pod {
    const DTYPE: DType;
}

macro_rules! elements {
    ($($rust:ty => $dtype:ident),*) => {
        $(impl Element for $rust { const DTYPE: DType = DType::$dtype; })*
    };
}

elements!(i8 => I8, i16 => I16, i32 => I32, i64 => I64, u8 => U8, u16 => U16, u32 => U32, u64 => U64);
elements!(f16 => F16, bf16 => BF16, f32 => F32, f64 => F64);

/// A dense row-major array of little-endian elements, aligned to 64 bytes. Equality compares bits.
pub struct Array {
    dtype: DType,
    shape: Vec<usize>,
    /// The elements, with `ALIGNMENT` spare bytes shared between the two ends.
    storage: Box<[u8]>,
}

impl Array {
    /// The bytes that the elements would take. Fails if they, or any extent, exceed a 64-bit index.
    pub fn byte_size(dtype: DType, shape: &[usize]) -> Result<usize> {
        let fits = |size: &usize| isize::try_from(*size).is_ok();
        let size = match shape.contains(&0) {
            true => Some(0),
            false => shape.iter().try_fold(dtype.size(), |size, &extent| size.checked_mul(extent)),
        };
        size.filter(|size| fits(size) && shape.iter().all(fits)).ok_or_else(|| {
            Error(format!("a {dtype} array of shape {shape:?} is too large: its size overflows 64 bits"))
        })
    }

    pub fn zeros(dtype: DType, shape: &[usize]) -> Result<Array> {
        let size = Array::byte_size(dtype, shape)?;
        let storage = fits_memory(size).then(|| bytemuck::try_zeroed_slice_box(size + ALIGNMENT).ok());
        let storage = storage.flatten().ok_or_else(|| {
            Error(format!("out of memory: a {dtype} array of shape {shape:?} needs {size} bytes, past the limit of what this process can have"))
        })?;
        Ok(Array { dtype, shape: shape.to_vec(), storage })
    }

    pub fn from_bytes(dtype: DType, shape: &[usize], bytes: &[u8]) -> Result<Array> {
        let (expected, found) = (Array::byte_size(dtype, shape)?, bytes.len());
        if expected != found {
            return Err(Error(format!(
                "expected {expected} bytes for a {dtype} array of shape {shape:?}, found {found}"
            )));
        }
        let mut array = Array::zeros(dtype, shape)?;
        array.bytes_mut().copy_from_slice(bytes);
        Ok(array)
    }

    pub fn from_slice<T: Element>(shape: &[usize], elements: &[T]) -> Result<Array> {
        Array::from_bytes(T::DTYPE, shape, bytemuck::cast_slice(elements))
    }

    /// A copy. There is no `Clone`, since copying can run out of memory.
    pub fn try_clone(&self) -> Result<Array> {
        Array::from_bytes(self.dtype, &self.shape, self.bytes())
    }

    /// The same bits under another type of the same size, as when `uint16` from a file holds bf16.
    pub fn reinterpret(self, dtype: DType) -> Result<Array> {
        if dtype.size() != self.dtype.size() {
            return Err(Error(format!("expected elements of the size of {dtype}, found {}", self.dtype)));
        }
        Ok(Array { dtype, ..self })
    }

    pub fn dtype(&self) -> DType {
        self.dtype
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.bytes().len() / self.dtype.size()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes().is_empty()
    }

    fn byte_range(&self) -> std::ops::Range<usize> {
        let start = self.storage.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        start..start + self.storage.len() - ALIGNMENT
    }

    pub fn bytes(&self) -> &[u8] {
        &self.storage[self.byte_range()]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let range = self.byte_range();
        &mut self.storage[range]
    }

    /// The elements, if they are of type `T`.
    pub fn as_slice<T: Element>(&self) -> Option<&[T]> {
        (self.dtype == T::DTYPE).then(|| bytemuck::cast_slice(self.bytes()))
    }

    /// The elements, if they are of type `T`.
    pub fn as_mut_slice<T: Element>(&mut self) -> Option<&mut [T]> {
        (self.dtype == T::DTYPE).then(|| bytemuck::cast_slice_mut(self.bytes_mut()))
    }

    /// The bits of the element at a row-major position, zero-extended.
    pub fn bits(&self, position: usize) -> u64 {
        let size = self.dtype.size();
        let mut word = [0; 8];
        word[..size].copy_from_slice(&self.bytes()[position * size..][..size]);
        u64::from_le_bytes(word)
    }

    /// Sets the element at a row-major position to the low bits of `bits`.
    pub fn set_bits(&mut self, position: usize, bits: u64) {
        let size = self.dtype.size();
        self.bytes_mut()[position * size..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Array) -> bool {
        self.dtype == other.dtype && self.shape == other.shape && self.bytes() == other.bytes()
    }
}

/// The type and shape: `float32[2, 3]`.
impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.dtype, self.shape)
    }
}

/// An allocator may grant more than the machine has, and the kernel then kills the process that
/// touches it. Sizes that any machine has are not worth asking about.
fn fits_memory(size: usize) -> bool {
    let installed = || {
        let report = std::fs::read_to_string("/proc/meminfo").ok()?;
        let line = report.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
        line.split_whitespace().next()?.parse::<usize>().ok()?.checked_mul(1024)
    };
    size < 1 << 28 || installed().is_none_or(|installed| size <= installed)
}

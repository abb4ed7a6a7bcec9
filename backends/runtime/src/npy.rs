//! NumPy's `.npy` files. NumPy has no bf16, so it is written as its `uint16` bits; a reader that wants
//! bf16 calls [`Array::reinterpret`].

use std::io::{self, Write};
use std::path::Path;

use npyz::{Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::{Array, DType, Error, Result};

/// Reads a file. An error starts with its path.
pub fn load(path: &Path) -> Result<Array> {
    let bytes = std::fs::read(path).map_err(|error| Error(error.to_string()));
    bytes.and_then(|bytes| read(&bytes)).map_err(|error| Error(format!("{}: {error}", path.display())))
}

/// Reads the contents of a file of any version, axis order and byte order.
pub fn read(file: &[u8]) -> Result<Array> {
    check_signature(file)?;
    let (header, data) = split_header(file)?;
    let header = NpyHeader::from_reader(&header[..]).map_err(|error| malformed(&error.to_string()))?;
    let (dtype, endianness) = element_type(&header)?;
    let shape: Vec<usize> = header.shape().iter().map(|&extent| extent as usize).collect();
    let size = Array::byte_size(dtype, &shape)?;
    let data = data.get(..size).ok_or_else(|| {
        cut_off(&format!("expected {size} bytes of data for {dtype}{shape:?}, found {}", data.len()))
    })?;

    let mut array = Array::zeros(dtype, &shape)?;
    match header.order() {
        Order::C => array.bytes_mut().copy_from_slice(data),
        Order::Fortran => copy_from_column_major(data, &mut array),
    }
    if endianness == Endianness::Big {
        array.bytes_mut().chunks_exact_mut(dtype.size()).for_each(<[u8]>::reverse);
    }
    if dtype == DType::Bool {
        // NumPy takes any non-zero byte as true; compiled code reads the lowest bit.
        array.bytes_mut().iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    }
    Ok(array)
}

pub fn write(array: &Array, mut out: impl Write) -> io::Result<()> {
    let dtype = array.dtype();
    let order = if dtype.size() == 1 { '|' } else { '<' };
    let code = format!("{order}{}{}", type_char(dtype), dtype.size()).parse().map_err(io::Error::other)?;
    let shape: Vec<u64> = array.shape().iter().map(|&extent| extent as u64).collect();
    let options = WriteOptions::new_header_only().dtype(npyz::DType::Plain(code)).shape(&shape);
    options.writer(&mut out).write_header_only()?;
    out.write_all(array.bytes())?;
    out.flush()
}

fn cut_off(detail: &str) -> Error {
    Error(format!("the file is cut off: {detail}; write or copy it again"))
}

fn malformed(reason: &str) -> Error {
    let reason = reason.lines().next().unwrap_or_default();
    Error(format!("the .npy header is malformed ({reason}); write the file again with numpy.save"))
}

/// A header that is safe to give to npyz, and the data. It would allocate any length, take exponential time
/// over nested brackets, and overflow on the shape.
fn split_header(file: &[u8]) -> Result<(Vec<u8>, &[u8])> {
    const MAX_BRACKETS: usize = 8;
    let start = if file[6] == 1 { 10 } else { 12 };
    let length =
        file.get(8..start).map(|bytes| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)));
    let parts = length.and_then(|length| file.split_at_checked(start + length));
    let (header, data) = parts.ok_or_else(|| cut_off("it ends inside its header"))?;
    let (mut header, mut depth, mut size, mut number) = (header.to_vec(), 0usize, Some(1u64), None);
    for byte in &mut header[start..] {
        match *byte {
            b'(' | b'[' | b'{' if depth == MAX_BRACKETS => {
                return Err(malformed("its brackets nest too deep"));
            }
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            // Python 2 wrote extents so.
            b'L' if number.is_some() => *byte = b' ',
            _ => {}
        }
        if byte.is_ascii_digit() && depth > 1 {
            number = Some(number.unwrap_or(0u64).saturating_mul(10).saturating_add(u64::from(*byte - b'0')));
        } else if let Some(extent) = number.take() {
            size = size.and_then(|size| size.checked_mul(extent.max(1)));
        }
    }
    size.map(|_| (header, data))
        .ok_or_else(|| Error("the array is too large: its size overflows 64 bits".into()))
}

fn check_signature(file: &[u8]) -> Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY";
    let found = match file {
        [] => return Err(cut_off("it is empty")),
        _ if file.len() < MAGIC.len() + 2 && MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) => {
            return Err(cut_off("it ends inside its header"));
        }
        _ if file.starts_with(MAGIC) => return Ok(()),
        [b'P', b'K', ..] => "a zip archive such as .npz",
        [0x80, 2..=5, ..] => "a Python pickle",
        _ => "another format",
    };
    Err(Error(format!("expected a .npy file, found {found}; write one array with numpy.save")))
}

fn type_char(dtype: DType) -> TypeChar {
    match dtype {
        DType::Bool => TypeChar::Bool,
        DType::F16 | DType::F32 | DType::F64 => TypeChar::Float,
        _ if dtype.is_signed() => TypeChar::Int,
        _ => TypeChar::Uint,
    }
}

fn element_type(header: &NpyHeader) -> Result<(DType, Endianness)> {
    if header.uses_pickled_array() {
        return Err(Error(
            "the file holds pickled Python objects, not numbers; give the array a numeric type before \
             saving it, as in numpy.save(path, array.astype(numpy.float32))"
                .into(),
        ));
    }
    let declared = header.dtype();
    if let npyz::DType::Plain(code) = &declared {
        let is_declared =
            |dtype: &DType| type_char(*dtype) == code.type_char() && dtype.size() as u64 == code.size_field();
        // `U16` precedes `BF16` in the list, and so wins.
        if let Some(dtype) = DType::ALL.into_iter().find(is_declared) {
            return Ok((dtype, code.endianness()));
        }
    }
    Err(Error(format!(
        "expected bool, integer or float elements of up to 64 bits, found {}; convert the array with \
         astype, or for bfloat16 save array.view(numpy.uint16)",
        declared.descr()
    )))
}

fn copy_from_column_major(data: &[u8], array: &mut Array) {
    if array.is_empty() {
        return;
    }
    let (size, shape) = (array.dtype().size(), array.shape().to_vec());
    let strides: Vec<usize> = (0..shape.len()).map(|axis| shape[..axis].iter().product()).collect();
    let mut index = vec![0; shape.len()];
    let mut source = 0;
    for element in array.bytes_mut().chunks_exact_mut(size) {
        element.copy_from_slice(&data[source * size..][..size]);
        for axis in (0..shape.len()).rev() {
            index[axis] += 1;
            source += strides[axis];
            if index[axis] < shape[axis] {
                break;
            }
            index[axis] = 0;
            source -= shape[axis] * strides[axis];
        }
    }
}

//! Packed functions, which programs call by name. The registry is the C runtime's, so the interpreter
//! and compiled code find the same ones.

use std::ffi::{CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;

use crate::ffi::{Any, DLDataType, DLTensor, EntryFn, type_index};
use crate::{Argument, DType, Element, Error, Result, native};

/// The padding of an argument that the callee may write.
const WRITTEN: u32 = 1;

unsafe extern "C" {
    fn terrace_register_packed(name: *const c_char, function: EntryFn, context: *mut c_void) -> i32;
    fn terrace_set_error(message: *const c_char) -> i32;
    fn terrace_check_packed(name: *const c_char) -> i32;
    fn terrace_invoke_packed(
        place: *const c_char,
        name: *const c_char,
        arguments: *const Any,
        count: i32,
        wanted: i32,
        result: *mut Any,
    ) -> i32;
}

/// An argument of a packed function, or what one returns.
#[derive(Debug)]
pub enum Value<'a> {
    /// What a function with no result returns.
    None,
    /// An `i1`.
    Bool(bool),
    /// Any other integer, extended by its sign.
    Int(i64),
    /// Any float, widened.
    Float(f64),
    /// A tensor or a buffer. It cannot be returned.
    Tensor(Tensor<'a>),
}

/// A dense row-major tensor, lent for one call.
#[derive(Debug)]
pub struct Tensor<'a> {
    dtype: DType,
    shape: &'a [usize],
    bytes: Bytes<'a>,
}

#[derive(Debug)]
enum Bytes<'a> {
    Read(&'a [u8]),
    Written(&'a mut [u8]),
}

impl Tensor<'_> {
    /// The type of its elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The extent of each axis.
    pub fn shape(&self) -> &[usize] {
        self.shape
    }

    /// The elements, in little-endian order.
    pub fn bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Read(bytes) => bytes,
            Bytes::Written(bytes) => bytes,
        }
    }

    /// The same, if the call marks the tensor `out` or `inout`.
    pub fn bytes_mut(&mut self) -> Result<&mut [u8], String> {
        match &mut self.bytes {
            Bytes::Read(_) => {
                Err("expected a tensor marked `out` or `inout`, found one that is only read".into())
            }
            Bytes::Written(bytes) => Ok(bytes),
        }
    }

    /// The elements, if they are of type `T`.
    pub fn as_slice<T: Element>(&self) -> Result<&[T], String> {
        self.expect::<T>().map(|()| bytemuck::cast_slice(self.bytes()))
    }

    /// The same, if the call marks the tensor `out` or `inout`.
    pub fn as_mut_slice<T: Element>(&mut self) -> Result<&mut [T], String> {
        self.expect::<T>()?;
        self.bytes_mut().map(bytemuck::cast_slice_mut)
    }

    fn expect<T: Element>(&self) -> Result<(), String> {
        let (expected, found) = (T::DTYPE, self.dtype);
        if expected == found { Ok(()) } else { Err(format!("expected {expected} elements, found {found}")) }
    }
}

/// Makes `function` the packed function called `name`, for the interpreter and for all code that this
/// process compiles and runs. It hides any earlier one of that name. An error, or a panic, makes the
/// program's call fail with that message.
///
/// # Panics
/// If the name has a zero byte, which no program can call.
pub fn register<F>(name: &str, function: F)
where
    F: Fn(&mut [Value<'_>]) -> Result<Value<'static>, String> + Send + Sync + 'static,
{
    let name = CString::new(name).expect("the name of a packed function has no zero byte");
    // SAFETY: the name is copied, and the context is an `F` that is never freed, as `enter` needs.
    let status = unsafe {
        terrace_register_packed(name.as_ptr(), enter::<F>, Box::into_raw(Box::new(function)).cast())
    };
    assert_eq!(status, 0, "{}", native::last_error());
}

/// # Safety
/// `context` is an `F`, and the rest is as `terrace_invoke_packed` passes it.
unsafe extern "C" fn enter<F>(
    context: *mut c_void,
    arguments: *const Any,
    count: i32,
    result: *mut Any,
) -> i32
where
    F: Fn(&mut [Value<'_>]) -> Result<Value<'static>, String>,
{
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        // SAFETY: the caller vouches for the context and for `count` arguments.
        let (function, arguments) =
            unsafe { (&*context.cast::<F>(), slice::from_raw_parts(arguments, count as usize)) };
        // SAFETY: the runtime has checked that no tensor which is written overlaps another.
        let mut values: Vec<Value<'_>> =
            arguments.iter().map(|argument| unsafe { unpack(argument) }).collect();
        match function(&mut values)? {
            Value::None => Ok(Any::NONE),
            Value::Bool(value) => Ok(Any::new(type_index::BOOL, value.into())),
            Value::Int(value) => Ok(Any::new(type_index::INT, value as u64)),
            Value::Float(value) => Ok(Any::new(type_index::FLOAT, value.to_bits())),
            Value::Tensor(_) => Err("expected it to return a number or nothing, found a tensor".into()),
        }
    }));
    let outcome = outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(format!("it panicked: {}", text.unwrap_or("no message")))
    });
    match outcome {
        Ok(returned) => {
            // SAFETY: the caller provides room for one result.
            unsafe { result.write(returned) };
            0
        }
        // SAFETY: the message is terminated, and is copied.
        Err(message) => unsafe { terrace_set_error(c_text(&message).as_ptr()) },
    }
}

/// # Safety
/// A tensor is dense and outlives `'a`. If it is written, nothing else refers to its elements.
unsafe fn unpack<'a>(argument: &'a Any) -> Value<'a> {
    match argument.type_index {
        type_index::BOOL => return Value::Bool(argument.payload != 0),
        type_index::INT => return Value::Int(argument.payload as i64),
        type_index::FLOAT => return Value::Float(f64::from_bits(argument.payload)),
        _ => {}
    }
    // SAFETY: all else that the runtime passes is a tensor, with a shape that is not null or negative.
    let (tensor, shape) = unsafe {
        let tensor = &*std::ptr::with_exposed_provenance::<DLTensor>(argument.payload as usize);
        (tensor, slice::from_raw_parts(tensor.shape.cast::<usize>(), tensor.ndim as usize))
    };
    let dtype = DType::ALL.into_iter().find(|&dtype| DLDataType::from(dtype) == tensor.dtype);
    let dtype = dtype.expect("programs have no other element types");
    let size = if shape.contains(&0) { 0 } else { dtype.size() * shape.iter().product::<usize>() };
    // An empty tensor may have any address, null included.
    let data = if size == 0 { std::ptr::dangling_mut::<u64>().cast() } else { tensor.data.cast::<u8>() };
    // SAFETY: the caller vouches for the elements.
    let bytes = unsafe {
        match argument.padding {
            WRITTEN => Bytes::Written(slice::from_raw_parts_mut(data, size)),
            _ => Bytes::Read(slice::from_raw_parts(data, size)),
        }
    };
    Value::Tensor(Tensor { dtype, shape, bytes })
}

fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\\00")).expect("the zero bytes are gone")
}

fn outcome(status: i32) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(Error(native::last_error())) }
}

/// Fails, listing near matches, unless there is a packed function of this name.
pub fn check(name: &str) -> Result<()> {
    // SAFETY: the name is terminated.
    outcome(unsafe { terrace_check_packed(c_text(name).as_ptr()) })
}

/// Calls a packed function. `wanted` is the type index of its result, whose payload is returned.
pub fn call(name: &str, arguments: &mut [Argument<'_>], wanted: i32) -> Result<u64> {
    let ((values, _tensors), mut result) = (crate::call::pack(arguments, WRITTEN), Any::NONE);
    let (name, count) = (c_text(name), values.len() as i32);
    // SAFETY: the values describe arrays that are borrowed, mutably where they are marked as written.
    outcome(unsafe {
        terrace_invoke_packed(c"".as_ptr(), name.as_ptr(), values.as_ptr(), count, wanted, &mut result)
    })?;
    Ok(result.payload)
}

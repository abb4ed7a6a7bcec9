//! Calling a compiled entry point on host arrays and scalars.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use half::{bf16, f16};

use crate::ffi::{Any, DEVICE_CPU, DLDevice, DLTensor, EntryFn, type_index};
use crate::{Array, DType, Error, Result};

/// A parameter of a compiled function, or the destination of a result.
#[derive(Debug)]
pub enum Argument<'a> {
    /// An array that the function only reads.
    Input(&'a Array),
    /// An array that the function may write. A scalar result goes to an array of rank zero.
    Output(&'a mut Array),
    /// An integer of up to 64 bits. A `u64` travels as its bits.
    Int(i64),
    Float(f64),
    Bool(bool),
}

impl<'a> Argument<'a> {
    /// The argument for a scalar parameter whose value `array` holds. An integer above 64 bits has an
    /// axis of limbs, and so travels as an array.
    pub fn scalar(array: &'a Array) -> Argument<'a> {
        if !array.shape().is_empty() {
            return Argument::Input(array);
        }
        let (dtype, bits) = (array.dtype(), array.bits(0));
        let spare = 64 - 8 * dtype.size();
        match dtype {
            DType::Bool => Argument::Bool(bits != 0),
            DType::F16 => Argument::Float(f16::from_bits(bits as u16).to_f64()),
            DType::BF16 => Argument::Float(bf16::from_bits(bits as u16).to_f64()),
            DType::F32 => Argument::Float(f32::from_bits(bits as u32).into()),
            DType::F64 => Argument::Float(f64::from_bits(bits)),
            _ if dtype.is_signed() => Argument::Int((bits << spare) as i64 >> spare),
            _ => Argument::Int(bits as i64),
        }
    }
}

/// An entry point in code that stays loaded for `'code`.
#[derive(Clone, Copy)]
pub struct Entry<'code> {
    function: EntryFn,
    last_error: unsafe extern "C" fn() -> *const c_char,
    written: &'code [bool],
}

impl<'code> Entry<'code> {
    /// `written` says for each argument whether the function writes to it.
    ///
    /// # Safety
    /// `function` must stay loaded for `'code`, check its arguments as generated entry points do, and
    /// write only to those marked. `last_error` must be `terrace_last_error` of the runtime that it calls.
    pub unsafe fn new(
        function: EntryFn,
        last_error: unsafe extern "C" fn() -> *const c_char,
        written: &'code [bool],
    ) -> Entry<'code> {
        Entry { function, last_error, written }
    }

    /// The raw function, for callers that hold DLPack tensors of their own.
    pub fn function(self) -> EntryFn {
        self.function
    }

    /// Calls the function once, on its parameters followed by the destinations of its results.
    pub fn call<'a>(self, arguments: impl IntoIterator<Item = Argument<'a>>) -> Result<()> {
        self.prepare(arguments)?.run()
    }

    /// Packs the arguments once, so that repeating the call costs nothing more than the function itself.
    pub fn prepare<'a>(self, arguments: impl IntoIterator<Item = Argument<'a>>) -> Result<Call<'code, 'a>> {
        let mut arguments: Vec<Argument<'a>> = arguments.into_iter().collect();
        let is_misused = |&(position, argument): &(usize, &Argument<'_>)| {
            matches!(argument, Argument::Input(_)) && self.written.get(position) == Some(&true)
        };
        if let Some((position, _)) = arguments.iter().enumerate().find(is_misused) {
            return Err(Error(format!(
                "argument {position} is written: expected a mutable array, found a read-only one"
            )));
        }
        let (values, tensors) = pack(&mut arguments, 0);
        Ok(Call { entry: self, values, _tensors: tensors, _arrays: PhantomData })
    }
}

/// The values of a call, and the tensors that they point to, which must outlive them and never grow. Each output has
/// `output_mark` in its padding.
pub(crate) fn pack(arguments: &mut [Argument<'_>], output_mark: u32) -> (Vec<Any>, Vec<DLTensor>) {
    let mut tensors = Vec::with_capacity(arguments.len());
    let pack = |argument: &mut Argument<'_>| {
        let (tensor, padding) = match argument {
            Argument::Input(array) => (describe(array.bytes().as_ptr().cast_mut(), array), 0),
            Argument::Output(array) => (describe(array.bytes_mut().as_mut_ptr(), array), output_mark),
            Argument::Int(value) => return Any::new(type_index::INT, *value as u64),
            Argument::Float(value) => return Any::new(type_index::FLOAT, value.to_bits()),
            Argument::Bool(value) => return Any::new(type_index::BOOL, u64::from(*value)),
        };
        tensors.push(tensor);
        Any { padding, ..Any::tensor(tensors.as_ptr().wrapping_add(tensors.len() - 1)) }
    };
    (arguments.iter_mut().map(pack).collect(), tensors)
}

fn describe(data: *mut u8, array: &Array) -> DLTensor {
    DLTensor {
        data: data.cast(),
        device: DLDevice { device_type: DEVICE_CPU, device_id: 0 },
        ndim: array.shape().len() as i32,
        dtype: array.dtype().into(),
        // An array's extents fit in an `isize`, which is an `i64` on every supported host.
        shape: array.shape().as_ptr().cast(),
        strides: std::ptr::null(),
        byte_offset: 0,
    }
}

const _: () = assert!(size_of::<usize>() == 8 && cfg!(target_endian = "little"), "unsupported host");

/// An entry point with its packed arguments.
pub struct Call<'code, 'a> {
    entry: Entry<'code>,
    values: Vec<Any>,
    _tensors: Vec<DLTensor>,
    _arrays: PhantomData<Argument<'a>>,
}

impl Call<'_, '_> {
    pub fn run(&mut self) -> Result<()> {
        let mut result = Any::NONE;
        let (values, count) = (self.values.as_ptr(), self.values.len() as i32);
        // SAFETY: the values describe arrays that `self` borrows, mutably where the function writes.
        if unsafe { (self.entry.function)(std::ptr::null_mut(), values, count, &mut result) } == 0 {
            return Ok(());
        }
        // SAFETY: the runtime returns its thread-local buffer, which is always terminated.
        Err(Error(unsafe { CStr::from_ptr((self.entry.last_error)()) }.to_string_lossy().into_owned()))
    }
}

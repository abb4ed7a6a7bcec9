//! One parameter or result, and its elements in an array.

use super::Extents;
use crate::code::{Class, sign_extend};
use terrace_dialects::{Element, Shaped, boundary_of};
use terrace_ir::{Datum, Expr, FloatKind, Int, Loc, Name, Result, Type, bail, error};
use terrace_runtime::{Array, Boundary};

/// A parameter or a result, as a caller sees it.
#[derive(Clone, Debug)]
pub struct Port {
    /// What messages call it: `%x`, or `result 0`.
    pub label: String,
    /// Where it is declared.
    pub loc: Loc,
    /// The extent of each axis; none for a scalar.
    pub shape: Vec<Expr>,
    /// The declared type of its elements.
    pub element: Type,
    /// The builtin type that its elements cross as.
    pub number: Type,
    /// How arrays hold its elements.
    pub boundary: Boundary,
    /// Whether it is declared as a number rather than as a tensor or buffer.
    pub is_scalar: bool,
    /// Whether the function may write it. True of every result.
    pub is_written: bool,
    /// The extent whose value it is.
    pub extent: Option<Name>,
}

impl Port {
    pub(crate) fn new(label: String, loc: Loc, ty: Type, is_written: bool) -> Result<Port> {
        crate::compile::check_type(ty, loc)?;
        let is_scalar = Shaped::of(ty).is_none();
        let Shaped { shape, element } = Shaped::of(ty).unwrap_or(Shaped { shape: Vec::new(), element: ty });
        let number = element.interface::<dyn Element>().map_or(element, |element| element.stored_as());
        let Some(boundary) = boundary_of(number) else {
            bail!(loc, "no array can hold {label}: expected integers or floats, found {element}");
        };
        Ok(Port { label, loc, shape, element, number, boundary, is_scalar, is_written, extent: None })
    }

    /// The size of each axis. An extent below 0 counts as 0.
    pub fn sizes(&self, extents: &Extents) -> Result<Vec<usize>> {
        self.shape.iter().map(|extent| Ok(self.evaluate(extent, extents)?.max(0) as usize)).collect()
    }

    pub(super) fn evaluate(&self, extent: &Expr, extents: &Extents) -> Result<i64> {
        if let Some(name) = extent.extents().into_iter().find(|&name| extents.get(name).is_none()) {
            bail!(self.loc, "nothing gives a value to the extent `{name}` of {}", self.label);
        }
        let overflow = || error!(self.loc, "the extent `{extent}` of {} overflows 64 bits", self.label);
        extents.evaluate(extent).ok_or_else(overflow)
    }

    /// An array of zeros for these sizes.
    pub fn zeros(&self, sizes: &[usize]) -> Result<Array> {
        let array = Array::zeros(self.boundary.dtype, &self.boundary.shape(sizes));
        array.map_err(|reason| error!(self.loc, "cannot make {}: {reason}", self.label))
    }

    /// The sizes of an array's axes, without that of the limbs.
    pub fn sizes_of<'a>(&self, array: &'a Array) -> &'a [usize] {
        &array.shape()[..array.shape().len() - usize::from(self.boundary.limbs.is_some())]
    }

    /// The number of elements in an array.
    pub fn count(&self, array: &Array) -> usize {
        array.bytes().len() / self.boundary.size()
    }

    /// The element at a row-major position.
    pub fn get(&self, array: &Array, position: usize) -> Datum {
        let Some(width) = self.number.int_width() else { return Datum::Float(array.bits(position)) };
        Int::from_le_bytes(self.bytes(array, position)).wrap(width).into()
    }

    pub(crate) fn bytes<'a>(&self, array: &'a Array, position: usize) -> &'a [u8] {
        &array.bytes()[position * self.boundary.size()..][..self.boundary.size()]
    }

    /// Sets the element at a row-major position. An integer wraps.
    pub fn set(&self, array: &mut Array, position: usize, datum: &Datum) {
        let size = self.boundary.size();
        match datum {
            Datum::Float(bits) => array.set_bits(position, *bits),
            _ => self
                .as_declared(datum.int())
                .write_le_bytes(&mut array.bytes_mut()[position * size..][..size]),
        }
    }

    /// An integer in the range of the element's type, in which `i1` is 0 or 1.
    pub fn as_declared(&self, int: &Int) -> Int {
        let width = self.number.int_width().expect("the elements are integers");
        if self.number.is_unsigned() || self.number == Type::bool() {
            int.unsigned(width)
        } else {
            int.wrap(width)
        }
    }

    /// An element as text that reads back to the same value.
    pub fn show(&self, datum: &Datum) -> String {
        let Some(kind) = self.number.float_kind() else { return self.as_declared(datum.int()).to_string() };
        let value = kind.decode(datum.bits());
        let is_plain = value == 0.0 || (1e-5..1e16).contains(&value.abs());
        match (kind, is_plain) {
            _ if value.is_nan() => "nan".into(),
            (FloatKind::F64, true) => format!("{value}"),
            (FloatKind::F64, false) => format!("{value:e}"),
            (_, true) => format!("{}", value as f32),
            (_, false) => format!("{:e}", value as f32),
        }
    }

    /// How the interpreter holds its elements.
    pub(crate) fn class(&self) -> Class {
        Class::of(terrace_dialects::reads_as(self.element).unwrap_or(self.element))
    }

    /// Reads all of an array whose elements are not boxed.
    pub(crate) fn read_words(&self, array: &Array, words: &mut [u64]) {
        fn widen<T: bytemuck::Pod + Into<u64>>(bytes: &[u8], words: &mut [u64]) {
            words
                .iter_mut()
                .zip(bytemuck::cast_slice::<u8, T>(bytes))
                .for_each(|(word, &bits)| *word = bits.into());
        }
        match array.dtype().size() {
            1 => widen::<u8>(array.bytes(), words),
            2 => widen::<u16>(array.bytes(), words),
            4 => widen::<u32>(array.bytes(), words),
            _ => widen::<u64>(array.bytes(), words),
        }
        if let Class::Int(width) = self.class() {
            words.iter_mut().for_each(|word| *word = sign_extend(*word, width));
        }
    }
}

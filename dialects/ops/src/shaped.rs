//! What tensors and buffers share: a shape of extents, and an element type.

use crate::hls::StreamType;
use crate::te::TensorType;
use crate::tir::BufferType;
use terrace::__private::{Registered, interface_key};
use terrace::{Attr, AttrKind, Body, Cond, Datum, Expr, Op, Result, Type, TypeKind, Value, ensure};

/// The widest integer that can be compiled. Wider types parse and print.
pub const MAX_INT_WIDTH: u32 = 4096;

/// A dialect's type that tensors and buffers may hold.
pub trait Element: Registered<{ interface_key("Element") }> {
    /// The type of the value that reading an element gives.
    fn reads_as(&self) -> Type;

    /// The builtin integer or float that an element is in the arrays that cross a boundary. Its
    /// value as a [`Datum`](terrace::Datum) is that number.
    fn stored_as(&self) -> Type {
        self.reads_as()
    }
}

/// The type that reading an element gives, if tensors may hold it. Scalars are signless, so
/// `ui8` reads as `i8`.
pub fn reads_as(element: Type) -> Option<Type> {
    match element.kind() {
        TypeKind::Int { width, .. } => Some(Type::int(*width)),
        TypeKind::Index | TypeKind::Float(_) => Some(element),
        _ => Some(element.interface::<dyn Element>()?.reads_as()),
    }
}

/// The width of an integer, index, float, fixed-point number or record, all of which have a zero.
pub fn number_width(ty: Type) -> Option<u32> {
    crate::hls::raw_type(ty).unwrap_or(ty).bit_width()
}

/// The zero of such a type, or of one lane of a vector.
pub fn zero_of(ty: Type) -> Datum {
    if ty.scalar().float_kind().is_some() { Datum::Float(0) } else { 0.into() }
}

/// The row-major position of a point.
pub fn position_in(shape: impl IntoIterator<Item = impl Into<Expr>>, point: &[Expr]) -> Expr {
    shape.into_iter().zip(point).fold(Expr::from(0), |outer, (extent, index)| outer * extent + index)
}

/// How many elements apart the neighbours along each axis are, in row-major order.
pub fn dense_strides(shape: &[Expr]) -> Vec<Expr> {
    (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect()
}

/// The shape and element of a tensor or a buffer.
#[derive(Clone, PartialEq, Debug)]
pub struct Shaped {
    /// The extent of each axis; the last one is contiguous.
    pub shape: Vec<Expr>,
    /// The type of the elements.
    pub element: Type,
}

impl Shaped {
    /// Reads a `!te.tensor` or a `!tir.buffer`.
    pub fn of(ty: Type) -> Option<Shaped> {
        let tensor = TensorType::of(ty).map(|TensorType { shape, element }| Shaped { shape, element });
        tensor
            .or_else(|| BufferType::of(ty).map(|BufferType { shape, element, .. }| Shaped { shape, element }))
    }

    /// The shape and element of `dense<...>` data of a builtin tensor type.
    pub(crate) fn of_data(data: Attr) -> Option<Shaped> {
        let AttrKind::Dense(dense) = data.kind() else { return None };
        let sizes = dense.ty().static_shape()?.into_iter();
        let shape = sizes.map(|size| i64::try_from(size).ok().map(Expr::from)).collect::<Option<_>>()?;
        Some(Shaped { shape, element: dense.ty().scalar() })
    }

    /// The type that reading from a tensor or buffer of type `ty` gives.
    pub fn scalar_of(ty: Type) -> Option<Type> {
        reads_as(Shaped::of(ty)?.element)
    }

    /// The number of elements.
    pub fn size(&self) -> Expr {
        self.shape.iter().product()
    }

    /// The row-major position of an element.
    pub fn position(&self, indices: &[Expr]) -> Expr {
        position_in(&self.shape, indices)
    }

    /// The conditions under which `indices` name an element.
    pub fn bounds(&self, indices: &[Expr]) -> Vec<Cond> {
        self.shape
            .iter()
            .zip(indices)
            .flat_map(|(extent, at)| [Cond::ge(at, 0), Cond::lt(at, extent)])
            .collect()
    }
}

pub(crate) fn validate(shape: &[Expr], element: Type) -> Result<(), String> {
    if reads_as(element).is_none() {
        return Err(format!("expected an integer, index or float as the element, found {element}"));
    }
    let mut sizes = shape.iter().filter_map(Expr::as_constant);
    if let Some(negative) = sizes.clone().find(|&size| size < 0) {
        return Err(format!("expected an extent of at least 0, found {negative}"));
    }
    let bytes = i64::from(number_width(element).unwrap_or(8).div_ceil(8).max(1));
    match sizes.try_fold(bytes, |product, size| product.checked_mul(size.max(1))) {
        Some(_) => Ok(()),
        None => {
            Err(format!("the size of [{}] overflows: the limit is 2^63 bytes", itertools::join(shape, ", ")))
        }
    }
}

/// Checks that there is one index for each axis of a tensor, a buffer or an array of streams.
pub(crate) fn verify_subscripts(ir: &Body, op: Op, source: Value, found: usize) -> Result<()> {
    let ty = ir.ty(source);
    let rank = Shaped::of(ty).map(|shaped| shaped.shape.len());
    let rank = rank.or_else(|| Some(StreamType::of(ty)?.shape.len())).unwrap_or(0);
    let name = ir.show(&source);
    let noun = if rank == 1 { "index" } else { "indices" };
    ensure!(rank == found, ir.loc(op), "expected {rank} {noun} for {name} of type {ty}, found {found}");
    Ok(())
}

/// Checks that a guarded read says what it gives when the guard fails, and only then.
pub(crate) fn verify_fallback(ir: &Body, op: Op, has_guard: bool, has_fallback: bool) -> Result<()> {
    ensure!(!has_guard || has_fallback, ir.loc(op), "expected `else` and a value for when the guard fails");
    ensure!(has_guard || !has_fallback, ir.loc(op), "expected a guard, `if [...]`, to go with `else`");
    Ok(())
}

/// An element takes the least standard size that holds it, or as many 64-bit limbs as it needs.
pub fn element_bytes(element: Type) -> i64 {
    let bits = number_width(element).or_else(|| reads_as(element)?.bit_width()).unwrap_or(64);
    i64::from(if bits <= 64 { bits.div_ceil(8).next_power_of_two() } else { bits.div_ceil(64) * 8 })
}

/// The size of an array, if its shape is constant.
pub fn bytes_of(shape: &[Expr], element: Type) -> Option<i64> {
    shape.iter().try_fold(element_bytes(element), |bytes, extent| {
        Some(bytes.saturating_mul(extent.as_constant()?.max(0)))
    })
}

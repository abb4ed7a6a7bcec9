//! Arguments that are DLPack tensors.

use super::Extents;
use super::scalar::check_kind;
use super::slot::{Home, Slot};
use crate::low::calculate::Calculate;
use terrace_dialects::arith::{self, AddI, AndI, IntPredicate::*, MulI, OrI};
use terrace_dialects::rt::{self, Failure, TensorField};
use terrace_dialects::simt::Lend;
use terrace_dialects::tir::{BufferType, Scope};
use terrace_ir::{Builder, Expr, Type, Value};
use terrace_runtime::ffi::type_index::{DLTENSOR, TENSOR_OBJECT};
use terrace_runtime::ffi::{DEVICE_CPU, DEVICE_CUDA, DLDataType};

/// A tensor on the right device, of the right element type and rank.
pub(super) struct Tensor<'a> {
    pub slot: &'a Slot,
    pub handle: Value,
    /// The extents found, with that of the axis of limbs.
    pub extents: Vec<Value>,
}

/// The bytes of a dense tensor.
pub(super) struct Span<'a> {
    slot: &'a Slot,
    start: Value,
    end: Value,
    is_empty: Value,
}

fn any(b: &mut Builder<'_>, truths: &[Value]) -> Value {
    truths.iter().copied().reduce(|either, next| b.binary::<OrI>(either, next)).expect("one truth or more")
}

impl<'a> Tensor<'a> {
    pub(crate) fn receive(b: &mut Builder<'_>, slot: &'a Slot) -> Tensor<'a> {
        check_kind(b, slot, [DLTENSOR, TENSOR_OBJECT], "a tensor");
        let handle = rt::Tensor::emit(b, slot.position);
        b.set_value_name(handle, slot.name);

        let device = rt::Field::emit(b, TensorField::Device, handle);
        let (homes, wanted): (&[_], _) = match slot.home {
            Home::Host => (&[DEVICE_CPU], "the CPU".into()),
            Home::HostFor(place) => {
                (&[DEVICE_CPU], format!("the CPU, for the host code at {}", rt::literal(place)))
            }
            Home::Either => (&[DEVICE_CPU, DEVICE_CUDA], "the CPU or a CUDA device".into()),
        };
        let matches: Vec<Value> = homes.iter().map(|&home| b.compare(device, Eq, i64::from(home))).collect();
        let (is_there, message) =
            (any(b, &matches), format!("expected a tensor on {wanted}, found one on DLPack device type %d"));
        slot.check(b, is_there, Failure::Value, &message, &[device]);

        let (dtype, boundary) = (rt::Field::emit(b, TensorField::DType, handle), slot.boundary);
        let accepted = [boundary.dtype].into_iter().chain(boundary.alternative).map(DLDataType::from);
        let matches: Vec<Value> =
            accepted.map(|each| b.compare(dtype, Eq, i64::from(each.packed()))).collect();
        let is_accepted = any(b, &matches);
        slot.check(
            b,
            is_accepted,
            Failure::Type,
            &format!("expected {boundary} elements, found %t"),
            &[dtype],
        );

        let expected = slot.shape.len() as i64 + i64::from(boundary.limbs.is_some());
        let rank = rt::Field::emit(b, TensorField::Rank, handle);
        let is_right = b.compare(rank, Eq, expected);
        let limbs = if boundary.limbs.is_some() { " (the last axis holds 64-bit limbs)" } else { "" };
        slot.check(
            b,
            is_right,
            Failure::Value,
            &format!("expected rank {expected}{limbs}, found %d"),
            &[rank],
        );
        Tensor {
            slot,
            handle,
            extents: (0..expected).map(|axis| rt::Extent::emit(b, handle, axis)).collect(),
        }
    }

    pub(crate) fn check_shape(&self, b: &mut Builder<'_>, extents: &Extents) {
        let limbs = self.slot.boundary.limbs.map(|limbs| Expr::from(limbs as i64));
        for (axis, (declared, &found)) in self.slot.shape.iter().chain(&limbs).zip(&self.extents).enumerate()
        {
            extents.check(b, self.slot, declared, found, &format!(" on axis {axis}"));
        }
    }

    /// Checks strides and address. They mean nothing in an empty tensor, and neither does the
    /// stride of an axis of extent 1.
    pub(crate) fn check_layout(&self, b: &mut Builder<'_>) -> Span<'a> {
        let mut dense_strides = Vec::new();
        let mut count = arith::int(b, 1i64, Type::index());
        for &extent in self.extents.iter().rev() {
            dense_strides.push(count);
            count = b.binary::<MulI>(count, extent);
        }
        let is_empty = b.compare(count, Eq, 0);
        for (axis, (&extent, &dense)) in self.extents.iter().zip(dense_strides.iter().rev()).enumerate() {
            let stride = rt::Stride::emit(b, self.handle, axis as i64, dense);
            let excuses = [b.compare(stride, Eq, dense), b.compare(extent, Eq, 1), is_empty];
            let is_dense = any(b, &excuses);
            let message = format!(
                "expected a dense row-major tensor, with stride %d on axis {axis}, found stride %d; pass a \
                 contiguous copy"
            );
            self.slot.check(b, is_dense, Failure::Value, &message, &[dense, stride]);
        }

        let (start, size) =
            (rt::Field::emit(b, TensorField::Address, self.handle), self.slot.boundary.dtype.size());
        let excess = b.binary::<AndI>(start, size as i64 - 1);
        let (is_aligned, exists) = (b.compare(excess, Eq, 0), b.compare(start, Ne, 0));
        let is_usable = b.binary::<AndI>(is_aligned, exists);
        let is_usable = any(b, &[is_usable, is_empty]);
        let message = format!("expected data at a non-zero multiple of {size}, found it at address %d");
        self.slot.check(b, is_usable, Failure::Value, &message, &[start]);

        let bytes = b.binary::<MulI>(count, size as i64);
        Span { slot: self.slot, start, end: b.binary::<AddI>(start, bytes), is_empty }
    }

    pub(crate) fn lend(&self, b: &mut Builder<'_>) {
        if matches!(self.slot.home, Home::Either) {
            Lend::build(b, self.handle);
        }
    }

    /// The tensor that holds a boxed scalar, as a buffer of rank zero.
    pub(crate) fn as_scalar_buffer(&self, b: &mut Builder<'_>) -> Value {
        let ty = BufferType { shape: Vec::new(), element: self.slot.element, scope: Scope::Global };
        rt::Buffer::emit(b, self.handle, ty.into())
    }
}

impl Span<'_> {
    /// Arguments that are only read may overlap.
    pub(crate) fn check_apart_from(&self, b: &mut Builder<'_>, other: &Span<'_>) {
        let (written, rest) = match (self.slot.is_written, other.slot.is_written) {
            (_, true) => (other.slot, self.slot),
            (true, false) => (self.slot, other.slot),
            (false, false) => return,
        };
        let (before, after) = (b.compare(self.end, Ule, other.start), b.compare(other.end, Ule, self.start));
        let is_apart = any(b, &[before, after, self.is_empty, other.is_empty]);
        let message =
            format!("expected memory of its own, since it is written, found that it overlaps {}", rest.label);
        written.check(b, is_apart, Failure::Value, &message, &[]);
    }
}

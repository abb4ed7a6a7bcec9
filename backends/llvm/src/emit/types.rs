//! Types and constants.

use super::Emitter;
use super::instructions::{Llvm, LlvmType, pointer_type, with_lanes};
use inkwell::context::Context;
use inkwell::types::{IntType, VectorType};
use inkwell::values::InstructionOpcode;
use std::num::NonZeroU32;
use terrace_dialects::tir::BufferType;
use terrace_dialects::{MAX_INT_WIDTH, reads_as, rt};
use terrace_ir::{Datum, FloatKind, Loc, Op, Result, Type, TypeKind, Value, ensure, error};
use terrace_runtime::{Boundary, Sign};

/// LLVM takes minutes over longer vectors.
const MAX_LANES: usize = 1024;

fn int_type(context: &Context, width: u32) -> Option<IntType<'_>> {
    context.custom_width_int_type(NonZeroU32::new(width)?).ok()
}

/// The LLVM type of a value, or a refusal at `loc`.
pub(super) fn translate(context: &Context, ty: Type, loc: Loc) -> Result<LlvmType<'_>> {
    let refusal = || {
        error!(
            loc,
            "expected a number, a vector of one dimension or a buffer for the llvm target, found {ty}"
        )
    };
    let number = |scalar: Type| match (scalar.float_kind(), scalar.bit_width()) {
        (Some(FloatKind::F32), _) => Ok(context.f32_type().into()),
        (Some(FloatKind::F64), _) => Ok(context.f64_type().into()),
        (_, Some(width)) => int_type(context, width)
            .filter(|_| width <= MAX_INT_WIDTH)
            .map(LlvmType::from)
            .ok_or_else(|| error!(loc, "expected an integer of 1 to {MAX_INT_WIDTH} bits, found {scalar}")),
        (_, None) => Err(refusal()),
    };
    if let Some(buffer) = BufferType::of(ty) {
        return number(buffer.element).map(|_| pointer_type(context));
    }
    match (ty.kind(), ty.lanes()) {
        _ if rt::TensorType::is(ty) => Ok(pointer_type(context)),
        (TypeKind::Vector { element, .. }, Some(lanes)) => {
            ensure!(
                (1..=MAX_LANES).contains(&lanes),
                loc,
                "expected a vector of 1 to {MAX_LANES} lanes, found {ty}"
            );
            Ok(with_lanes(number(*element)?, Some(lanes as u32)))
        }
        _ => number(ty),
    }
}

/// How a buffer's elements lie in memory: as they cross the boundary.
#[derive(Clone, Copy)]
pub(super) struct Layout<'ctx> {
    /// The type that reading an element gives.
    pub value: LlvmType<'ctx>,
    /// The type in memory, which for an integer may be wider.
    pub stored: LlvmType<'ctx>,
    /// A type whose size is the distance between elements. LLVM pads wide integers, but not arrays.
    pub unit: LlvmType<'ctx>,
    pub size: usize,
    pub alignment: u32,
    /// Whether spare bits in memory copy the sign.
    pub is_signed: bool,
}

impl Layout<'_> {
    /// Whether a vector of `stored` splits into elements at the right addresses.
    pub(crate) fn is_standard(&self) -> bool {
        self.unit == self.stored
    }
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub(super) fn check_supported(&self, op: Op, value: Value) -> Result<()> {
        translate(self.b.context, self.ir.ty(value), self.ir.loc(op)).map(drop)
    }

    /// The LLVM type for a type that has been checked.
    pub(super) fn llvm_type(&self, ty: Type) -> LlvmType<'ctx> {
        translate(self.b.context, ty, Loc::UNKNOWN).expect("checked where its value is defined")
    }

    pub(super) fn layout(&self, buffer: Value) -> Layout<'ctx> {
        let (context, element) = (self.b.context, BufferType::of_value(self.ir, buffer).element);
        let value = self.llvm_type(reads_as(element).expect("verified to be an element"));
        let boundary = Boundary::integer(element.bit_width().expect("checked to be a number"), Sign::Signed);
        let bits = int_type(context, 8 * boundary.size() as u32).expect("a width that LLVM has");
        let stored = if value.is_float_type() { value } else { bits.into() };
        Layout {
            value,
            stored,
            unit: boundary.limbs.map_or(stored, |limbs| context.i64_type().array_type(limbs as u32).into()),
            size: boundary.size(),
            alignment: boundary.dtype.size() as u32,
            is_signed: !element.is_unsigned() && element != Type::bool(),
        }
    }

    /// A constant with exactly these bits.
    pub(super) fn constant(&self, datum: &Datum, ty: Type) -> Llvm<'ctx> {
        if ty.lanes().is_some() {
            let lanes: Vec<_> = datum.lanes().iter().map(|lane| self.constant(lane, ty.scalar())).collect();
            return VectorType::const_vector(&lanes).into();
        }
        let width = ty.bit_width().expect("a number");
        let mut bytes = vec![0; width.div_ceil(64) as usize * 8];
        write_bytes(datum, &mut bytes);
        let words: Vec<u64> = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
        let bits = self.llvm_type(Type::int(width)).into_int_type().const_int_arbitrary_precision(&words);
        self.b.convert(InstructionOpcode::BitCast, bits.into(), self.llvm_type(ty))
    }
}

/// Fills `bytes` with a scalar, lowest byte first.
pub(super) fn write_bytes(scalar: &Datum, bytes: &mut [u8]) {
    match scalar {
        Datum::Float(bits) => bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]),
        _ => scalar.int().write_le_bytes(bytes),
    }
}

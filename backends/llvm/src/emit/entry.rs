//! Entry points, and the `rt` ops that read their arguments.

use super::calls::Kernels;
use super::instructions::{Llvm, LlvmType, pointer_type};
use super::{Emitter, Unit};
use inkwell::IntPredicate::EQ;
use inkwell::module::Linkage;
use inkwell::values::InstructionOpcode::{PtrToInt, Xor};
use std::mem::offset_of;
use terrace_dialects::rt::{self, ArgumentField, TensorField};
use terrace_ir::{Body, Op, Result};
use terrace_runtime::ffi::{Any, DLTensor, TENSOR_OBJECT_OFFSET, type_index};

const ARGUMENTS: usize = 1;
const COUNT: usize = 2;

pub(super) fn define<'a, 'ctx>(
    unit: &'a Unit<'a, 'ctx>,
    kernels: &'a Kernels<'a, 'ctx>,
    ir: &'a Body,
    entry: rt::Entry,
) -> Result<()> {
    let pointer = pointer_type(unit.context);
    let parameters = [pointer, pointer, unit.context.i32_type().into(), pointer];
    let function = unit.add_function(&entry.sym_name(ir), &parameters, Linkage::External);
    function
        .get_param_iter()
        .zip(["handle", "arguments", "count", "result"])
        .for_each(|(value, name)| value.set_name(name));
    let mut emitter = Emitter::new(unit, kernels, ir, function);
    emitter.block(entry.body(ir))?;
    emitter.b.finish(emitter.b.status(0));
    Ok(())
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub(super) fn read_argument(&self, op: Op) -> Option<Llvm<'ctx>> {
        let (ir, b, x) = (self.ir, &self.b, self.operands(op));
        let axis = |array, axis: i64| self.field(array, b.word_type(), (axis as usize).wrapping_mul(8));
        Some(match ir.name(op).as_str() {
            "rt.count" => b.resize(b.parameter(COUNT), b.word_type(), true),
            "rt.argument" => {
                let argument: rt::Argument = self.typed(op);
                match argument.field(ir) {
                    ArgumentField::Kind => self.kind(argument.position(ir)),
                    ArgumentField::Payload => self.payload(argument.position(ir), b.word_type()),
                }
            }
            "rt.tensor" => {
                let position = self.typed::<rt::Tensor>(op).position(ir);
                let is_object = b.compare(self.kind(position), EQ, b.word(type_index::TENSOR_OBJECT.into()));
                let header = b.select(is_object, b.word(TENSOR_OBJECT_OFFSET as i64), b.word(0));
                b.offset_bytes(self.payload(position, pointer_type(b.context)), header)
            }
            "rt.field" => match self.typed::<rt::Field>(op).field(ir) {
                TensorField::Device => self.narrow_field(x[0], offset_of!(DLTensor, device.device_type)),
                TensorField::Rank => self.narrow_field(x[0], offset_of!(DLTensor, ndim)),
                TensorField::DType => self.narrow_field(x[0], offset_of!(DLTensor, dtype)),
                TensorField::Address => b.convert(PtrToInt, self.tensor_data(x[0]), b.word_type()),
            },
            "rt.extent" => axis(
                self.pointer_field(x[0], offset_of!(DLTensor, shape)),
                self.typed::<rt::Extent>(op).axis(ir),
            ),
            "rt.stride" => {
                let strides = self.pointer_field(x[0], offset_of!(DLTensor, strides));
                b.only_if(
                    b.is_nonzero(strides),
                    || axis(strides, self.typed::<rt::Stride>(op).axis(ir)),
                    x[1],
                )
            }
            "rt.buffer" => self.tensor_data(x[0]),
            "rt.fits" => {
                let mut overflow = b.truth(false);
                self.polynomial(&self.typed::<rt::Fits>(op).expr(ir), Some(&mut overflow));
                b.binary(Xor, overflow, b.truth(true))
            }
            _ => return None,
        })
    }

    /// The first element of a `DLTensor`.
    pub(super) fn tensor_data(&self, tensor: Llvm<'ctx>) -> Llvm<'ctx> {
        let offset = self.field(tensor, self.b.word_type(), offset_of!(DLTensor, byte_offset));
        self.b.offset_bytes(self.pointer_field(tensor, offset_of!(DLTensor, data)), offset)
    }

    fn kind(&self, position: i64) -> Llvm<'ctx> {
        self.narrow_field(
            self.b.parameter(ARGUMENTS),
            position as usize * size_of::<Any>() + offset_of!(Any, type_index),
        )
    }

    fn payload(&self, position: i64, ty: LlvmType<'ctx>) -> Llvm<'ctx> {
        self.field(
            self.b.parameter(ARGUMENTS),
            ty,
            position as usize * size_of::<Any>() + offset_of!(Any, payload),
        )
    }

    /// Every supported target lays these structs out as the host does.
    fn field(&self, base: Llvm<'ctx>, ty: LlvmType<'ctx>, offset: usize) -> Llvm<'ctx> {
        self.b.load(ty, self.b.offset_bytes(base, self.b.word(offset as i64)), 4)
    }

    fn pointer_field(&self, base: Llvm<'ctx>, offset: usize) -> Llvm<'ctx> {
        self.field(base, pointer_type(self.b.context), offset)
    }

    /// A 32-bit field, as a word.
    fn narrow_field(&self, base: Llvm<'ctx>, offset: usize) -> Llvm<'ctx> {
        self.b.resize(self.field(base, self.b.context.i32_type().into(), offset), self.b.word_type(), true)
    }
}

//! Making vectors and taking them apart.

use super::Emitter;
use super::arithmetic::is_half;
use super::instructions::{Llvm, result_of};
use inkwell::values::InstructionOpcode::{Add, Mul};
use inkwell::values::{BasicValue, FastMathFlags};
use terrace_dialects::Combiner;
use terrace_dialects::tir::{Extract, Reduce, Shuffle};
use terrace_ir::{Op, Type};

impl<'ctx> Emitter<'_, 'ctx> {
    pub(super) fn vector_op(&self, op: Op) -> Option<Llvm<'ctx>> {
        let (ir, b, x) = (self.ir, &self.b, self.operands(op));
        let ty = ir.ty(ir.results(op)[0]);
        let lanes = ty.lanes().unwrap_or(1) as u32;
        Some(match ir.name(op).as_str() {
            "tir.broadcast" => b.splat(x[0], lanes),
            "tir.ramp" => b.binary(
                Add,
                b.splat(x[0], lanes),
                b.binary(Mul, b.splat(x[1], lanes), b.lane_numbers(lanes)),
            ),
            "tir.extract" => b.lane(x[0], self.typed::<Extract>(op).lane(ir) as u32),
            "tir.pack" => b.pack(&x),
            "tir.shuffle" => {
                b.shuffle(x[0], x[1], self.typed::<Shuffle>(op).lanes(ir).into_iter().map(|lane| lane as i32))
            }
            "tir.reduce" if !is_half(ty) => self.reduce(self.typed::<Reduce>(op).combiner(ir), x[0], ty),
            _ => return None,
        })
    }

    fn reduce(&self, combiner: Combiner, vector: Llvm<'ctx>, ty: Type) -> Llvm<'ctx> {
        let (integer, float) = match combiner {
            Combiner::Sum => ("add", "fadd"),
            Combiner::Product => ("mul", "fmul"),
            Combiner::Min => ("smin", "fminimum"),
            Combiner::Max => ("smax", "fmaximum"),
            Combiner::UMin => ("umin", ""),
            Combiner::UMax => ("umax", ""),
            Combiner::And => ("and", ""),
            Combiner::Or => ("or", ""),
            Combiner::Xor => ("xor", ""),
        };
        let name = format!("vector.reduce.{}", if ty.is_signless() { integer } else { float });
        if ty.is_signless() || matches!(combiner, Combiner::Min | Combiner::Max) {
            return self.b.apply(&name, &[vector]);
        }
        let start = self.constant(&combiner.identity(ty), ty);
        let total = result_of(self.b.intrinsic(&name, &[vector.get_type()], &[start, vector]));
        let call = total.as_instruction_value().expect("a call is an instruction");
        call.set_fast_math_flags(FastMathFlags::AllowReassoc).expect("the call gives a float");
        total
    }
}

//! `arith` and `math`. Earlier passes have guarded what LLVM leaves undefined. No `fastmath` or
//! overflow flag is passed on: LLVM turns a broken promise into undefined behaviour.

use super::Emitter;
use super::instructions::{Llvm, lanes_of, result_of, scalar_of};
use inkwell::attributes::AttributeLoc;
use inkwell::types::BasicType;
use inkwell::values::InstructionOpcode::{self, *};
use inkwell::{FloatPredicate as F, IntPredicate as I};
use terrace_dialects::arith::{CmpF, CmpI, FloatPredicate, IntPredicate};
use terrace_dialects::builtin::UnrealizedCast;
use terrace_ir::{FloatKind, Op, Type};

enum Translation {
    Binary(InstructionOpcode),
    Convert(InstructionOpcode),
    Resize {
        is_signed: bool,
    },
    Intrinsic(&'static str),
    /// An intrinsic whose last argument would make one input undefined.
    TotalIntrinsic(&'static str),
    /// A function of libm, by its name for doubles.
    Library(&'static str),
}

fn translation(name: &'static str) -> Option<Translation> {
    use Translation::*;
    Some(match name {
        "arith.addi" => Binary(Add),
        "arith.subi" => Binary(Sub),
        "arith.muli" => Binary(Mul),
        "arith.divsi" => Binary(SDiv),
        "arith.divui" => Binary(UDiv),
        "arith.remsi" => Binary(SRem),
        "arith.remui" => Binary(URem),
        "arith.shli" => Binary(Shl),
        "arith.shrsi" => Binary(AShr),
        "arith.shrui" => Binary(LShr),
        "arith.andi" => Binary(And),
        "arith.ori" => Binary(Or),
        "arith.xori" => Binary(Xor),
        "arith.addf" => Binary(FAdd),
        "arith.subf" => Binary(FSub),
        "arith.mulf" => Binary(FMul),
        "arith.divf" => Binary(FDiv),
        "arith.remf" => Binary(FRem),
        "arith.extf" => Convert(FPExt),
        "arith.truncf" => Convert(FPTrunc),
        "arith.sitofp" => Convert(SIToFP),
        "arith.uitofp" => Convert(UIToFP),
        "arith.fptosi" => Convert(FPToSI),
        "arith.fptoui" => Convert(FPToUI),
        "arith.extsi" | "arith.trunci" | "arith.index_cast" => Resize { is_signed: true },
        "arith.extui" | "arith.index_castui" => Resize { is_signed: false },
        "arith.maxsi" => Intrinsic("smax"),
        "arith.minsi" => Intrinsic("smin"),
        "arith.maxui" => Intrinsic("umax"),
        "arith.minui" => Intrinsic("umin"),
        "arith.maximumf" => Intrinsic("maximum"),
        "arith.minimumf" => Intrinsic("minimum"),
        "math.absf" => Intrinsic("fabs"),
        "math.absi" => TotalIntrinsic("abs"),
        "math.powf" => Library("pow"),
        _ => match name.strip_prefix("math.")? {
            same @ ("ceil" | "floor" | "trunc" | "round" | "roundeven" | "sqrt" | "copysign" | "fma"
            | "ctpop") => Intrinsic(same),
            same @ ("ctlz" | "cttz") => TotalIntrinsic(same),
            same @ ("cbrt" | "exp" | "exp2" | "expm1" | "log" | "log2" | "log10" | "log1p" | "erf"
            | "erfc") => Library(same),
            same @ ("sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "atan2") => Library(same),
            same @ ("sinh" | "cosh" | "tanh" | "asinh" | "acosh" | "atanh") => Library(same),
            _ => return None,
        },
    })
}

fn int_predicate(predicate: IntPredicate) -> I {
    [I::EQ, I::NE, I::SLT, I::SLE, I::SGT, I::SGE, I::ULT, I::ULE, I::UGT, I::UGE][predicate as usize]
}

/// Upstream numbers its predicates as LLVM orders them.
fn float_predicate(predicate: FloatPredicate) -> F {
    let ordered = [F::PredicateFalse, F::OEQ, F::OGT, F::OGE, F::OLT, F::OLE, F::ONE, F::ORD];
    let unordered = [F::UEQ, F::UGT, F::UGE, F::ULT, F::ULE, F::UNE, F::UNO, F::PredicateTrue];
    [ordered, unordered].as_flattened()[predicate as usize]
}

pub(super) fn is_half(ty: Type) -> bool {
    ty.scalar().float_kind().is_some_and(|kind| kind.width() == 16)
}

impl<'ctx> Emitter<'_, 'ctx> {
    /// `None` if LLVM has no such operation on these types.
    pub(super) fn arithmetic(&self, op: Op) -> Option<Llvm<'ctx>> {
        let (ir, b, x, name) = (self.ir, &self.b, self.operands(op), self.ir.name(op).as_str());
        let &[result] = ir.results(op) else { return None };
        let (ty, llvm_type) = (ir.ty(result), self.llvm_type(ir.ty(result)));
        if let Some(datum) = ir.constant(result) {
            return Some(self.constant(&datum, ty));
        }
        let (from, scalar) = (ir.ty(*ir.operands(op).first()?), scalar_of(llvm_type));
        let (is_f16, half) =
            (|ty: Type| ty.scalar().float_kind() == Some(FloatKind::F16), b.context.f16_type().into());
        let only_changes_sign = ir.is::<UnrealizedCast>(op)
            && x.len() == 1
            && from.int_width().is_some_and(|width| ty.int_width() == Some(width));
        Some(match name {
            _ if only_changes_sign => x[0],
            // A selected buffer would alias its sources, which parallel loops rule out.
            "arith.select" if !llvm_type.is_pointer_type() => b.select(x[0], x[1], x[2]),
            "arith.bitcast" => b.convert(BitCast, x[0], scalar),
            "arith.extf" if is_f16(from) => b.convert(FPExt, b.convert(BitCast, x[0], half), scalar),
            "arith.truncf" if is_f16(ty) && from.scalar() == Type::f32() => {
                b.convert(BitCast, b.convert(FPTrunc, x[0], half), scalar)
            }
            _ if is_half(from) || is_half(ty) => return None,
            "arith.negf" => b.negate_float(x[0]),
            "arith.cmpi" => b.compare(x[0], int_predicate(self.typed::<CmpI>(op).predicate(ir)), x[1]),
            "arith.cmpf" => {
                b.compare_floats(x[0], float_predicate(self.typed::<CmpF>(op).predicate(ir)), x[1])
            }
            _ => match translation(name)? {
                Translation::Binary(opcode) => b.binary(opcode, x[0], x[1]),
                Translation::Convert(opcode) => b.convert(opcode, x[0], scalar),
                Translation::Resize { is_signed } => b.resize(x[0], scalar, is_signed),
                Translation::Intrinsic(name) => b.apply(name, &x),
                Translation::TotalIntrinsic(name) => b.apply(name, &[x[0], b.truth(false)]),
                Translation::Library(name) => self.call_libm(name, &x, ty.scalar() == Type::f32()),
            },
        })
    }

    fn call_libm(&self, name: &str, arguments: &[Llvm<'ctx>], is_f32: bool) -> Llvm<'ctx> {
        let (b, ty) = (&self.b, arguments[0].get_type());
        let signature = scalar_of(ty).fn_type(&vec![scalar_of(ty).into(); arguments.len()], false);
        // `memory(none)`: nothing reads the `errno` that these may set.
        let pure = [(AttributeLoc::Function, "memory", 0), (AttributeLoc::Function, "willreturn", 0)];
        let function = b.external(&format!("{name}{}", if is_f32 { "f" } else { "" }), signature, &pure);
        let Some(lanes) = lanes_of(ty) else { return result_of(b.call(function, arguments)) };
        let at = |lane| {
            result_of(b.call(function, &arguments.iter().map(|&x| b.lane(x, lane)).collect::<Vec<_>>()))
        };
        b.pack(&(0..lanes).map(at).collect::<Vec<_>>())
    }
}

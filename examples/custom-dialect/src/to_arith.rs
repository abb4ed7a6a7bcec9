//! Lowering each complex value to two floats.

use crate::{Add, Complex, Conj, Constant, Create, Im, Mul, Norm, Re};
use terrace::dialects::arith::{self, AddF, MulF, NegF, SubF};
use terrace::dialects::builtin::UnrealizedCast;
use terrace::dialects::tir;
use terrace::rewrite::{Conversion, ConversionRewriter, Legality, PassContext, TypeConverter, pass};
use terrace::{Body, Op, Result, TypedOp, Value};

pass! {
    /// Replaces each complex value by its two parts, in function signatures too.
    pub static CX_TO_ARITH = Module("cx-to-arith", lower);
}

fn lower(module: &mut Body, _: &PassContext<'_>) -> Result<()> {
    // A cast would remain only if an op of some other dialect used a complex value.
    Conversion::new(Legality::all().forbid_dialect("cx").forbid::<UnrealizedCast>())
        .types(TypeConverter::new().rule(|ty| Some(vec![Complex::of(ty)?.part; 2])))
        .functions()
        .retyping::<tir::If>()
        .retyping::<tir::Yield>()
        .with(constant)
        .with(create)
        .with(part::<Re, 0>)
        .with(part::<Im, 1>)
        .with(conj)
        .with(add)
        .with(mul)
        .with(norm)
        .apply(module)
}

fn constant(op: Constant, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let parts = op.parts(rw).expect("the op is verified").map(|part| arith::Constant::emit(rw, part));
    rw.replace(op, &parts);
    Ok(())
}

fn create(op: Create, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let parts = [op.re(rw), op.im(rw)];
    rw.replace(op, &parts);
    Ok(())
}

fn part<T: TypedOp, const WHICH: usize>(op: T, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let parts: [_; 2] = parts(rw, op);
    rw.replace(op, &[parts[WHICH]]);
    Ok(())
}

fn conj(op: Conj, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let [re, im] = parts(rw, op);
    let im = NegF::emit(rw, im);
    rw.replace(op, &[re, im]);
    Ok(())
}

fn add(op: Add, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let [a, b, c, d] = parts(rw, op);
    let sum = [AddF::emit(rw, a, c), AddF::emit(rw, b, d)];
    rw.replace(op, &sum);
    Ok(())
}

fn mul(op: Mul, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let [a, b, c, d] = parts(rw, op);
    let [ac, bd, ad, bc] = [(a, c), (b, d), (a, d), (b, c)].map(|(x, y)| MulF::emit(rw, x, y));
    let product = [SubF::emit(rw, ac, bd), AddF::emit(rw, ad, bc)];
    rw.replace(op, &product);
    Ok(())
}

fn norm(op: Norm, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let [re, im] = parts(rw, op).map(|part| MulF::emit(rw, part, part));
    let sum = AddF::emit(rw, re, im);
    rw.replace(op, &[sum]);
    Ok(())
}

/// The real and the imaginary part of each operand, in order.
fn parts<const N: usize>(rw: &mut ConversionRewriter<'_>, op: impl Into<Op>) -> [Value; N] {
    rw.converted_operands(op).try_into().expect("each operand has two parts")
}

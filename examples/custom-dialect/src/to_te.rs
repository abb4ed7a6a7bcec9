//! Lowering the ops on matrices to `te` stages, which compute on complex numbers.

use crate::{Create, Im, MatMul, Mul, Power, Re};
use terrace::dialects::arith::Select;
use terrace::dialects::te::{Compute, Read, TensorType};
use terrace::dialects::tir::Holds;
use terrace::rewrite::{Conversion, ConversionRewriter, Legality, PassContext, pass};
use terrace::{Body, Builder, Cond, Expr, Result, Value};

pass! {
    /// Turns each op on complex matrices into `te` stages.
    pub static CX_TO_TE = Module("cx-to-te", lower);
}

fn lower(module: &mut Body, _: &PassContext<'_>) -> Result<()> {
    Conversion::new(Legality::all().forbid::<MatMul>().forbid::<Power>())
        .with(matmul)
        .with(power)
        .apply(module)
}

fn matmul(op: MatMul, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let (lhs, rhs) = (op.lhs(rw), op.rhs(rw));
    let [left, result] =
        [lhs, op.result(rw)].map(|it| TensorType::of(rw.ty(it)).expect("the op is verified"));
    let product = Compute::define(rw, "product", result, &left.shape[1..2], |builder, axes| {
        let [i, j, part, k] = axes else { unreachable!("there are three axes and one to sum over") };
        let (a, b) = (element(builder, lhs, i, k), element(builder, rhs, k, j));
        let term = Mul::emit(builder, a, b);
        let (re, im) = (Re::emit(builder, term), Im::emit(builder, term));
        let is_real = Holds::emit(builder, &[Cond::equal(part.clone(), 0)]);
        Select::emit(builder, is_real, re, im)
    });
    rw.replace(op, &[product]);
    Ok(())
}

fn element(builder: &mut Builder<'_>, matrix: Value, row: &Expr, column: &Expr) -> Value {
    let [re, im] = [0, 1]
        .map(|part| Read::emit(builder, matrix, &[row.clone(), column.clone(), part.into()], &[], None));
    Create::emit(builder, re, im)
}

/// One step of squaring and multiplying. The ops that it makes are converted in turn.
fn power(op: Power, rw: &mut ConversionRewriter<'_>) -> Result<()> {
    let (base, exponent) = (op.base(rw), op.exponent(rw));
    let result = if exponent == 1 {
        base
    } else if exponent % 2 == 0 {
        let square = MatMul::emit(rw, base, base);
        Power::emit(rw, square, exponent / 2)
    } else {
        let rest = Power::emit(rw, base, exponent - 1);
        MatMul::emit(rw, base, rest)
    };
    rw.replace(op, &[result]);
    Ok(())
}

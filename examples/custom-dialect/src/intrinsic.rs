//! An intrinsic for `sched.tensorize`: the squared lengths of four complex numbers at once.

use terrace::Builder;
use terrace::dialects::arith::{AddF, MulF};
use terrace::schedule::{Operand, intrinsic};

// Schedules apply after the lowerings, so this is `cx.norm` as `--cx-to-arith` leaves it.
intrinsic!(
    "cx_norm_4",
    "func.func @norm(%re: !tir.buffer<[4], f32>, %im: !tir.buffer<[4], f32>, %out: !tir.buffer<[4], f32>) {
  tir.for %i : 4 {
    %x = tir.load %re[%i]
    %y = tir.load %im[%i]
    %xx = arith.mulf %x, %x : f32
    %yy = arith.mulf %y, %y : f32
    %norm = arith.addf %xx, %yy : f32
    tir.store %norm, %out[%i]
  }
  return
}",
    emit_norms
);

fn emit_norms(builder: &mut Builder<'_>, operands: &[Operand]) {
    let [re, im] = [0, 1].map(|part| {
        let lanes = operands[part].load_vector(builder, &[0], 4);
        MulF::emit(builder, lanes, lanes)
    });
    let norms = AddF::emit(builder, re, im);
    operands[2].store_vector(builder, &[0], norms);
}

//! Intrinsics made of `tir`'s vector ops, which every target has.

use super::Operand;
use crate::intrinsic;
use terrace::{Builder, Type, Value};
use terrace_dialects::arith::{AddF, AddI, ExtSI, FastMath, MulF, MulI};
use terrace_dialects::{Combiner, tir};

const LANES: usize = 16;

intrinsic!(
    "outer_f32_4x16",
    "func.func @outer(%a: !tir.buffer<[4], f32>, %b: !tir.buffer<[16], f32>, %c: !tir.buffer<[4, 16], f32>) {
  tir.for %i : 4 {
    tir.for %j : 16 {
      %x = tir.load %a[%i]
      %y = tir.load %b[%j]
      %old = tir.load %c[%i, %j]
      %product = arith.mulf %x, %y fastmath<contract> : f32
      %new = arith.addf %old, %product fastmath<contract> : f32
      tir.store %new, %c[%i, %j]
    }
  }
  return
}",
    outer_f32
);

fn outer_f32(builder: &mut Builder<'_>, operands: &[Operand]) {
    let (a, b, c) = (&operands[0], &operands[1], &operands[2]);
    let row = b.load_vector(builder, &[0], LANES);
    for i in 0..4 {
        let (x, ty) = (a.load(builder, &[i]), builder.ty(row));
        let x = tir::Broadcast::emit(builder, x, ty);
        let old = c.load_vector(builder, &[i, 0], LANES);
        let product = multiply(builder, x, row);
        let new = add(builder, old, product, FastMath::CONTRACT);
        c.store_vector(builder, &[i, 0], new);
    }
}

intrinsic!(
    "dot_f32_16",
    "func.func @dot(%a: !tir.buffer<[16], f32>, %b: !tir.buffer<[16], f32>, %c: !tir.buffer<[], f32>) {
  tir.for %k : 16 {
    %x = tir.load %a[%k]
    %y = tir.load %b[%k]
    %old = tir.load %c[]
    %product = arith.mulf %x, %y fastmath<contract> : f32
    %new = arith.addf %old, %product fastmath<reassoc,contract> : f32
    tir.store %new, %c[]
  }
  return
}",
    dot_f32
);

fn dot_f32(builder: &mut Builder<'_>, operands: &[Operand]) {
    let [x, y] = [0, 1].map(|at| operands[at].load_vector(builder, &[0], LANES));
    let products = multiply(builder, x, y);
    let sum = tir::Reduce::emit(builder, Combiner::Sum, products, Type::f32());
    let old = operands[2].load(builder, &[]);
    let new = add(builder, old, sum, FastMath::REASSOC | FastMath::CONTRACT);
    operands[2].store(builder, &[], new);
}

intrinsic!(
    "dot_i8_16",
    "func.func @dot(%a: !tir.buffer<[16], i8>, %b: !tir.buffer<[16], i8>, %c: !tir.buffer<[], i32>) {
  tir.for %k : 16 {
    %x = tir.load %a[%k]
    %y = tir.load %b[%k]
    %old = tir.load %c[]
    %wide_x = arith.extsi %x : i8 to i32
    %wide_y = arith.extsi %y : i8 to i32
    %product = arith.muli %wide_x, %wide_y : i32
    %new = arith.addi %old, %product : i32
    tir.store %new, %c[]
  }
  return
}",
    dot_i8
);

fn dot_i8(builder: &mut Builder<'_>, operands: &[Operand]) {
    let [x, y] = [0, 1].map(|at| {
        let narrow = operands[at].load_vector(builder, &[0], LANES);
        ExtSI::emit(builder, narrow, Type::vector(LANES, Type::int(32)))
    });
    let products = MulI::emit(builder, x, y);
    let sum = tir::Reduce::emit(builder, Combiner::Sum, products, Type::int(32));
    let old = operands[2].load(builder, &[]);
    let new = AddI::emit(builder, old, sum);
    operands[2].store(builder, &[], new);
}

macro_rules! pairs_i16 {
    ($name:literal, $lanes:literal, $twice:literal) => {
        intrinsic!(
            $name,
            concat!(
                "func.func @pairs(%a: !tir.buffer<[2], i16>, %b: !tir.buffer<[",
                $twice,
                "], i16>, ",
                "%c: !tir.buffer<[",
                $lanes,
                "], i32>) {
  tir.for %j : ",
                $lanes,
                " {
    tir.for %k : 2 {
      %x = tir.load %a[%k]
      %y = tir.load %b[%j * 2 + %k]
      %old = tir.load %c[%j]
      %wide_x = arith.extsi %x : i16 to i32
      %wide_y = arith.extsi %y : i16 to i32
      %product = arith.muli %wide_x, %wide_y : i32
      %new = arith.addi %old, %product : i32
      tir.store %new, %c[%j]
    }
  }
  return
}"
            ),
            |builder, operands| pairs_i16(builder, operands, $lanes)
        );
    };
}

pairs_i16!("pairs_i16_4", 4, 8);
pairs_i16!("pairs_i16_8", 8, 16);
pairs_i16!("pairs_i16_16", 16, 32);

/// In the form that compilers know as x86's `pmaddwd`.
fn pairs_i16(builder: &mut Builder<'_>, operands: &[Operand], lanes: usize) {
    let (pair, y) =
        (operands[0].load_vector(builder, &[0], 2), operands[1].load_vector(builder, &[0], 2 * lanes));
    let x = tir::Shuffle::emit(builder, pair, pair, (0..2 * lanes as i64).map(|at| at % 2).collect());
    let [x, y] = [x, y].map(|narrow| ExtSI::emit(builder, narrow, Type::vector(2 * lanes, Type::int(32))));
    let products = MulI::emit(builder, x, y);
    let [even, odd] = [0, 1].map(|first| {
        tir::Shuffle::emit(builder, products, products, (0..lanes as i64).map(|at| 2 * at + first).collect())
    });
    let (sums, old) = (AddI::emit(builder, even, odd), operands[2].load_vector(builder, &[0], lanes));
    let new = AddI::emit(builder, old, sums);
    operands[2].store_vector(builder, &[0], new);
}

fn multiply(builder: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let product = MulF::build(builder, x, y);
    product.set_fastmath(builder, FastMath::CONTRACT);
    product.result(builder)
}

fn add(builder: &mut Builder<'_>, x: Value, y: Value, flags: FastMath) -> Value {
    let sum = AddF::build(builder, x, y);
    sum.set_fastmath(builder, flags);
    sum.result(builder)
}

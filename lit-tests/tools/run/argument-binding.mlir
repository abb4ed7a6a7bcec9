// DEFINE: %{run} = terrace-run %s --target interp --entry

// RUN: %{run} add --input '[1,2]' --input '[10,20]' | FileCheck %s --check-prefix SUM
// RUN: %{run} add --input 'a=[1,2]' --input '%%b=[10, 20,]' | FileCheck %s --check-prefix SUM
// RUN: %{run} add --input '[10,20]' --input 'a=[1,2]' | FileCheck %s --check-prefix SUM
// SUM: %a: f32[2] = [11, 22]

// A written buffer that is left over starts as zeros.
// RUN: %{run} add --input 'b=[10,20]' | FileCheck %s --check-prefix ZEROS
// ZEROS: %a: f32[2] = [10, 20]

// RUN: not %{run} add --input '[1,2,3,4]' --input '[1,2,3,4,5]' 2>&1 | FileCheck %s --check-prefix LENGTHS
// LENGTHS: error: expected n = 4 for axis 0 of %b, found 5
// LENGTHS-NEXT: argument-binding.mlir:[[@LINE+2]]
// LENGTHS: n = 4, since axis 0 of %a is 4
func.func @add(%a: !tir.buffer<[n], f32>, %b: !tir.buffer<[n], f32>) {
  tir.for %i : n {
    %x = tir.load %a[%i]
    %y = tir.load %b[%i]
    %z = arith.addf %x, %y : f32
    tir.store %z, %a[%i]
  }
  return
}

// RUN: not %{run} add --input '[1]' --input '[2]' --dim n=3 2>&1 | FileCheck %s --check-prefix DIM
// DIM: error: expected n = 3 for axis 0 of %a, found 1
// RUN: not %{run} add --input '[[1]]' --input '[2]' 2>&1 | FileCheck %s --check-prefix RANK
// RANK: error: expected rank 1 for %a, of shape [n], found rank 2, of shape [1, 1]
// RUN: not %{run} add --input '[1]' 2>&1 | FileCheck %s --check-prefix FEW
// FEW: error: expected an input for %b
// RUN: not %{run} add --input '[1]' --input '[1]' --input '[1]' 2>&1 | FileCheck %s --check-prefix MANY
// MANY: error: too many inputs for @add: expected at most 2, found 3
// RUN: not %{run} add --input %t.missing.npy 2>&1 | FileCheck %s --check-prefix MISSING
// MISSING: error: cannot read the input for %a: {{.*}}missing.npy

// RUN: %{run} doubles --input '[1,2]' --output %t.f64.npy
// RUN: not %{run} add --input '[1,2]' --input %t.f64.npy 2>&1 | FileCheck %s --check-prefix TYPE
// TYPE: error: expected float32 for the f32 elements of %b, found float64
// RUN: not %{run} doubles --input '[1,2,3]' 2>&1 | FileCheck %s --check-prefix ODD
// ODD: error: expected n * 2 for axis 0 of %x, with a whole `n` of at least 0, found 3
func.func @doubles(%x: !te.tensor<[n * 2], f64>) -> !te.tensor<[n * 2], f64> {
  return %x : !te.tensor<[n * 2], f64>
}

// Two parameters that are given one file do not share memory.
// RUN: %{run} reverse --input '[4,3,2,1]' --output %t.npy
// RUN: %{run} reverse --input %t.npy --input %t.npy | FileCheck %s --check-prefix REVERSED
// REVERSED: %b: ui64[4] = [4, 3, 2, 1]
// RUN: %{run} reverse --input '[9007199254740993,18446744073709551615,0,1]' | FileCheck %s --check-prefix EXACT
// EXACT: = [1, 0, 18446744073709551615, 9007199254740993]
func.func @reverse(%a: !tir.buffer<[4], ui64>, %b: !tir.buffer<[4], ui64>) {
  tir.for %i : 4 {
    %x = tir.load %a[3 - %i]
    tir.store %x, %b[%i]
  }
  return
}

// A signless integer takes either sign, and comes out signed.
// RUN: %{run} signless --input %t.npy --input 9007199254740993 | FileCheck %s --check-prefix SIGNLESS
// SIGNLESS: result 0: i64[4] = [1, 2, 3, 4]
// SIGNLESS: result 1: i64 = 9007199254740993
func.func @signless(%x: !te.tensor<[4], i64>, %y: i64) -> (!te.tensor<[4], i64>, i64) {
  return %x, %y : !te.tensor<[4], i64>, i64
}

// RUN: %{run} brain --input '[1.5,-0.25]' --output %t.bf16.npy
// RUN: %{run} brain --input %t.bf16.npy | FileCheck %s --check-prefix BRAIN
// BRAIN: bf16[2] = [1.5, -0.25]
func.func @brain(%x: !te.tensor<[n], bf16>) -> !te.tensor<[n], bf16> {
  return %x : !te.tensor<[n], bf16>
}

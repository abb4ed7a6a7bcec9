// DEFINE: %{run} = %every-target %s --check --entry

// RUN: %{run} reshape --dim n=0 | FileCheck %s --check-prefix RESHAPE
// RUN: %{run} reshape --input '[]' | FileCheck %s --check-prefix RESHAPE
// RESHAPE: result 0: f32[3, 0] = []
// RESHAPE: check passed: all 0 elements
func.func @reshape(%x: !te.tensor<[n, 3], f32>) -> !te.tensor<[3, n], f32> {
  %y = te.compute "y" [%i : 3, %j : n] : f32 {
    %a = te.read %x[(%i * n + %j) floordiv 3, (%i * n + %j) mod 3]
    %b = arith.negf %a : f32
    te.yield %b
  }
  return %y : !te.tensor<[3, n], f32>
}

// RUN: %{run} matmul --dim m=2,k=0,n=3 | FileCheck %s --check-prefix MATMUL
// RUN: terrace-opt %s --te-to-tir | terrace-run - --target interp --entry matmul --dim m=2,k=0,n=3 | FileCheck %s --check-prefix MATMUL
// MATMUL: result 0: f32[2, 3] = [ [0, 0, 0], [0, 0, 0] ]
// An empty result takes no time, however long its other axes are.
// RUN: terrace-run %s --target interp --entry matmul --dim m=1000000000000000,k=0,n=0 | FileCheck %s --check-prefix LONG
// LONG: result 0: f32[1000000000000000, 0] = []
func.func @matmul(%a: !te.tensor<[m, k], f32>, %b: !te.tensor<[k, n], f32>) -> !te.tensor<[m, n], f32> {
  %c = te.compute "c" [%i : m, %j : n] sum [%l : k] : f32 {
    %x = te.read %a[%i, %l]
    %y = te.read %b[%l, %j]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[m, n], f32>
}

// RUN: %{run} no_axes --input 7 | FileCheck %s --check-prefix SEVEN
// RUN: terrace-opt %s --te-to-tir | terrace-run - --target interp --entry no_axes --input 7 | FileCheck %s --check-prefix SEVEN
// SEVEN: result 0: i32 = 7
// SEVEN: result 1: i32 = 7
func.func @no_axes(%x: !te.tensor<[], i32>) -> (!te.tensor<[], i32>, i32) {
  %y = te.compute "y" [] sum [] : i32 {
    %a = te.read %x[]
    te.yield %a
  }
  %scalar = te.read %y[]
  return %y, %scalar : !te.tensor<[], i32>, i32
}

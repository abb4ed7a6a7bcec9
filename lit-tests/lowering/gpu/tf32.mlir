// TF32 is asked for in the program, and means the same on every target.

// RUN: %every-target %s --entry round --input '[1.00048828125, -1.00048828125, 1.000488, 3.4028235e38, nan]' | FileCheck %s
// CHECK: [1.0009766, -1.0009766, 1{{(.0)?}}, inf, {{nan|NaN}}]
func.func @round(%a: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
  %c = te.compute "c" [%i : n] : f32 {
    %x = te.read %a[%i]
    %y = tile.round_tf32 %x : f32
    te.yield %y
  }
  return %c : !te.tensor<[n], f32>
}

// RUN: terrace-opt %examples/matmul.mlir --round-to-tf32 --round-to-tf32 -o %t.mlir
// RUN: grep tile.round_tf32 %t.mlir | count 2
// RUN: terrace-opt %examples/conv2d.mlir --te-to-tir --round-to-tf32 | grep tile.round_tf32 | count 2
// RUN: %every-target %t.mlir --dim m=9,k=33,n=20 --check

// A sum of squares is no matrix product.
// RUN: terrace-opt %S/../../../tools/bench/kernels/layer_norm.mlir --round-to-tf32 | not grep tf32

// Halves are exact already.
// RUN: terrace-opt %examples/gated_matmul.mlir --te-to-tir --round-to-tf32 | not grep tf32

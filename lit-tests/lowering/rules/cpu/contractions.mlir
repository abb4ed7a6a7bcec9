// The rule goes by access patterns. Each of these gets packed operands and a register tile, no
// remark, and the right result.

// RUN: terrace-opt %s --target llvm:x86-64-v3 --apply-schedule=auto 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='cannot schedule'
// DEFINE: %{check} = terrace-run %s --check --bounds-checks --entry
// RUN: %{check} both_transposed --dim p=37 --dim q=300 --dim r=70
// RUN: %{check} batch_in_the_middle --dim b=3 --dim s=19
// RUN: %{check} quantized
// RUN: %{check} padded_convolution
// RUN: %{check} shortest_paths --dim n=45
// RUN: %{check} two_layers --dim n=9

// CHECK-LABEL: @both_transposed
// CHECK: tir.block "u_packed"
// CHECK: tir.for unroll
func.func @both_transposed(%u: !te.tensor<[q, p], f64>, %v: !te.tensor<[r, q], f64>) -> !te.tensor<[r, p], f64> {
  %w = te.compute "w" [%x : r, %y : p] sum [%z : q] : f64 {
    %a = te.read %u[%z, %y]
    %b = te.read %v[%x, %z]
    %t = arith.mulf %a, %b : f64
    te.yield %t
  }
  return %w : !te.tensor<[r, p], f64>
}

// CHECK-LABEL: @batch_in_the_middle
// CHECK: tir.for parallel
// CHECK-DAG: tir.block "q_packed"
// CHECK-DAG: tir.block "k_packed"
// CHECK: tir.for unroll
func.func @batch_in_the_middle(%q: !te.tensor<[s, b, 24], bf16>, %k: !te.tensor<[s, b, 24], bf16>)
    -> !te.tensor<[s, b, s], bf16> {
  %scores = te.compute "scores" [%i : s, %h : b, %j : s] sum [%d : 24] : bf16 {
    %x = te.read %q[%i, %h, %d]
    %y = te.read %k[%j, %h, %d]
    %t = arith.mulf %x, %y : bf16
    te.yield %t
  }
  return %scores : !te.tensor<[s, b, s], bf16>
}

// CHECK-LABEL: @quantized
// CHECK-DAG: tir.block "a_packed"
// CHECK-DAG: tir.block "b_packed"
// CHECK: arith.muli {{.*}} vector<16xi32>
func.func @quantized(%a: !te.tensor<[23, 41], ui8>, %b: !te.tensor<[41, 29], i8>) -> !te.tensor<[23, 29], i32> {
  %start = arith.constant 1000 : i32
  %c = te.compute "c" [%i : 23, %j : 29] sum [%k : 41] init(%start) : i32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %wide_x = arith.extui %x : i8 to i32
    %wide_y = arith.extsi %y : i8 to i32
    %t = arith.muli %wide_x, %wide_y : i32
    te.yield %t
  }
  return %c : !te.tensor<[23, 29], i32>
}

// The padding stage runs while packing.
// CHECK-LABEL: @padded_convolution
// CHECK-NOT: tir.block "padded"
// CHECK: tir.block "x_packed"
func.func @padded_convolution(%x: !te.tensor<[5, 9, 19], f32>, %w: !te.tensor<[7, 5, 3, 3], f32>)
    -> !te.tensor<[7, 9, 19], f32> {
  %padded = te.compute "padded" [%c : 5, %i : 11, %j : 21] : f32 {
    %zero = arith.constant 0.0 : f32
    %v = te.read %x[%c, %i - 1, %j - 1] if [%i >= 1, %i < 10, %j >= 1, %j < 20] else %zero
    te.yield %v
  }
  %y = te.compute "y" [%o : 7, %i : 9, %j : 19] sum [%c : 5, %r : 3, %s : 3] : f32 {
    %a = te.read %padded[%c, %i + %r, %j + %s]
    %b = te.read %w[%o, %c, %r, %s]
    %t = arith.mulf %a, %b : f32
    te.yield %t
  }
  return %y : !te.tensor<[7, 9, 19], f32>
}

// One buffer is both operands, and the combiner is not a sum.
// CHECK-LABEL: @shortest_paths
// CHECK: tir.block "d_packed"
func.func @shortest_paths(%d: !te.tensor<[n, n], f32>) -> !te.tensor<[n, n], f32> {
  %step = te.compute "step" [%i : n, %j : n] min [%k : n] : f32 {
    %a = te.read %d[%i, %k]
    %b = te.read %d[%k, %j]
    %t = arith.addf %a, %b : f32
    te.yield %t
  }
  return %step : !te.tensor<[n, n], f32>
}

// The bias and the clamp belong to the first product's write-back.
// CHECK-LABEL: @two_layers
// CHECK: tir.block "hidden_global"
// CHECK: arith.maximumf
// CHECK-NOT: tir.block "active"
// CHECK: tir.block "out_global"
func.func @two_layers(%x: !te.tensor<[n, 33], f32>, %w: !te.tensor<[50, 33], f32>, %bias: !te.tensor<[50], f32>,
                      %v: !te.tensor<[20, 50], f32>) -> !te.tensor<[n, 20], f32> {
  %hidden = te.compute "hidden" [%i : n, %j : 50] sum [%k : 33] : f32 {
    %a = te.read %x[%i, %k]
    %b = te.read %w[%j, %k]
    %t = arith.mulf %a, %b : f32
    te.yield %t
  }
  %active = te.compute "active" [%i : n, %j : 50] : f32 {
    %zero = arith.constant 0.0 : f32
    %h = te.read %hidden[%i, %j]
    %b = te.read %bias[%j]
    %sum = arith.addf %h, %b : f32
    %clamped = arith.maximumf %sum, %zero : f32
    te.yield %clamped
  }
  %out = te.compute "out" [%i : n, %j : 20] sum [%k : 50] : f32 {
    %a = te.read %active[%i, %k]
    %b = te.read %v[%j, %k]
    %t = arith.mulf %a, %b : f32
    te.yield %t
  }
  return %out : !te.tensor<[n, 20], f32>
}

// Axes of one point, such as a batch of one or a kept dimension, cost neither tiles, vectors nor threads.

// RUN: terrace-opt %s --target llvm:x86-64-v3 --apply-schedule=auto 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='cannot schedule'
// DEFINE: %{check} = terrace-run %s --check --bounds-checks --entry
// RUN: %{check} batch_of_one --dim m=13 --dim k=9 --dim n=270
// RUN: %{check} one_tile_of_rows
// RUN: %{check} one_column --dim m=5 --dim k=77
// RUN: %{check} kept_dimensions --dim m=3 --dim n=21

// CHECK-LABEL: @batch_of_one
// CHECK: tir.for parallel
// CHECK: tir.block "b_packed"
func.func @batch_of_one(%a: !te.tensor<[1, m, k], f32>, %b: !te.tensor<[k, n], f32>) -> !te.tensor<[1, m, n], f32> {
  %c = te.compute "c" [%z : 1, %i : m, %j : n] sum [%k : k] : f32 {
    %x = te.read %a[%z, %i, %k]
    %y = te.read %b[%k, %j]
    %t = arith.mulf %x, %y : f32
    te.yield %t
  }
  return %c : !te.tensor<[1, m, n], f32>
}

// CHECK-LABEL: @one_tile_of_rows
// CHECK: tir.for parallel
// CHECK: tir.block "b_packed"
func.func @one_tile_of_rows(%a: !te.tensor<[2, 12, 5, 8], f32>, %b: !te.tensor<[8, 768], f32>)
    -> !te.tensor<[2, 12, 5, 768], f32> {
  %c = te.compute "c" [%z : 2, %h : 12, %i : 5, %j : 768] sum [%k : 8] : f32 {
    %x = te.read %a[%z, %h, %i, %k]
    %y = te.read %b[%k, %j]
    %t = arith.mulf %x, %y : f32
    te.yield %t
  }
  return %c : !te.tensor<[2, 12, 5, 768], f32>
}

// CHECK-LABEL: @one_column
// CHECK-NOT: packed
// CHECK: tir.for parallel %i
// CHECK: tir.for vector %ki
// CHECK-NEXT: tir.block "c_partial"
func.func @one_column(%a: !te.tensor<[m, k], f32>, %b: !te.tensor<[k, 1], f32>) -> !te.tensor<[m, 1], f32> {
  %c = te.compute "c" [%i : m, %j : 1] sum [%k : k] : f32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %t = arith.mulf %x, %y : f32
    te.yield %t
  }
  return %c : !te.tensor<[m, 1], f32>
}

// CHECK-LABEL: @kept_dimensions
// CHECK: tir.for parallel
// CHECK: tir.for vector %ji
func.func @kept_dimensions(%x: !te.tensor<[1, m, n, 1], f32>) -> !te.tensor<[1, m, n, 1], f32> {
  %y = te.compute "y" [%z : 1, %i : m, %j : n, %c : 1] : f32 {
    %v = te.read %x[%z, %i, %j, %c]
    %negated = arith.negf %v : f32
    te.yield %negated
  }
  return %y : !te.tensor<[1, m, n, 1], f32>
}

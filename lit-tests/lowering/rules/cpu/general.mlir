// The rule for any block: vectors along the axis that memory runs in, threads only for large work.

// RUN: terrace-opt %s --target llvm:x86-64-v3 --apply-schedule=auto | FileCheck %s
// RUN: terrace-run %s --entry sums --dim m=35 --dim n=77 --check --bounds-checks
// RUN: terrace-run %s --entry sums --dim m=0 --dim n=3 --check
// RUN: terrace-run %s --entry small --check

// CHECK-LABEL: @sums
// CHECK:      tir.for parallel %i : m
// CHECK:        tir.for vector %ji : 32
// CHECK-NEXT:     tir.block "rows_partial"
// CHECK:      tir.for parallel %joo
// CHECK:        tir.for %ii : 8
// CHECK-NEXT:     tir.for vector %ji : 32
// CHECK-NEXT:       tir.block "columns"
func.func @sums(%x: !te.tensor<[m, n], f32>) -> (!te.tensor<[m], f32>, !te.tensor<[n], f32>) {
  %rows = te.compute "rows" [%i : m] sum [%j : n] : f32 {
    %v = te.read %x[%i, %j]
    te.yield %v
  }
  %columns = te.compute "columns" [%j : n] max [%i : m] : f32 {
    %v = te.read %x[%i, %j]
    te.yield %v
  }
  return %rows, %columns : !te.tensor<[m], f32>, !te.tensor<[n], f32>
}

// CHECK-LABEL: @small
// CHECK-NOT: parallel
// CHECK: tir.for vector %{{.*}} : 8
func.func @small(%x: !te.tensor<[10, 21], i32>) -> !te.tensor<[10, 21], i32> {
  %y = te.compute "y" [%i : 10, %j : 21] : i32 {
    %v = te.read %x[%i, %j]
    %square = arith.muli %v, %v : i32
    te.yield %square
  }
  return %y : !te.tensor<[10, 21], i32>
}

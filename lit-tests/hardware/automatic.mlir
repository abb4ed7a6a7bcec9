// RUN: terrace-opt %s --target hls --apply-schedule=auto -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: terrace-compile %s --target hls --report 2>&1 | FileCheck %s --check-prefix REPORT --implicit-check-not=warning
// RUN: terrace-opt %s --target hls --print-auto-schedule -o %t.mlir
// RUN: %every-target %t.mlir --entry smooth --schedule auto_smooth --random exact --check
// RUN: terrace-run %t.mlir --entry softmax --schedule auto_softmax --dim n=3,m=5 --check > /dev/null
// RUN: %every-target %t.mlir --entry forked --schedule auto_forked --dim n=3 --check
// RUN: terrace-compile %s --target hls 2>&1 | FileCheck %s --check-prefix SOURCE --implicit-check-not=warning

// The window is unrolled and its array partitioned. A sum of floats asks for the interval that it can have.
// CHECK-LABEL: @smooth
// CHECK: hls.partition %t cyclic 5 axis 0
// CHECK: tir.for %i : 100 pipeline 1
// CHECK: tir.for %j : 96 pipeline 1
// CHECK-NEXT: tir.for %k : 5 {
// CHECK: tir.for %l : 96 pipeline 4
// REPORT: %j 96 1 1
// REPORT-NEXT: %k 5 - unrolled
func.func @smooth(%x: !te.tensor<[100], f32>) -> !te.tensor<[], f32> {
  %t = te.compute "t" [%i : 100] : f32 {
    %a = te.read %x[%i]
    te.yield %a
  }
  %u = te.compute "u" [%j : 96] sum [%k : 5] : f32 {
    %a = te.read %t[%j + %k]
    te.yield %a
  }
  %y = te.compute "y" [] sum [%l : 96] : f32 {
    %a = te.read %u[%l]
    te.yield %a
  }
  return %y : !te.tensor<[], f32>
}

// A result is summed on chip, and crosses its bus once.
// CHECK-NEXT: tir.block "y"
// CHECK: tir.store %{{.*}}, %y_local[]

// CHECK-LABEL: @directed
// CHECK: tir.for %i : 8 unroll 2 {
// CHECK-NEXT: tir.for %j : 8 {
func.func @directed(%x: i32, %y: !tir.buffer<[8, 8], i32>) {
  tir.for %i : 8 unroll 2 {
    tir.for %j : 8 {
      tir.store %x, %y[%i, %j]
    }
  }
  return
}

// No chip holds a temporary of symbolic size. The maximum and the sum of a row become registers, and
// the powers, of which a whole row would be needed, are computed twice.
// SOURCE-LABEL: void softmax(
// SOURCE:       i_loop: for (int64_t i = 0; i < n; i++) {
// SOURCE-DAG:     float top[1];
// SOURCE-DAG:     float total[1];
func.func @softmax(%x: !te.tensor<[n, m], f32>) -> !te.tensor<[n, m], f32> {
  %top = te.compute "top" [%i : n] max [%k : m] : f32 {
    %a = te.read %x[%i, %k]
    te.yield %a
  }
  %powers = te.compute "powers" [%i : n, %j : m] : f32 {
    %a = te.read %x[%i, %j]
    %b = te.read %top[%i]
    %gap = arith.subf %a, %b : f32
    %power = math.exp %gap : f32
    te.yield %power
  }
  %total = te.compute "total" [%i : n] sum [%k : m] : f32 {
    %a = te.read %powers[%i, %k]
    te.yield %a
  }
  %shares = te.compute "shares" [%i : n, %j : m] : f32 {
    %a = te.read %powers[%i, %j]
    %b = te.read %total[%i]
    %share = arith.divf %a, %b : f32
    te.yield %share
  }
  return %shares : !te.tensor<[n, m], f32>
}

// Two results read one reduction, so their nests are merged around it.
// SOURCE-LABEL: void forked(
// SOURCE:       i_loop: for (int64_t i = 0; i < n; i++) {
// SOURCE:         int32_t sums[1][8];
func.func @forked(%x: !te.tensor<[n, 8, 40], i32>) -> (!te.tensor<[n], i32>, !te.tensor<[n], i32>) {
  %sums = te.compute "sums" [%i : n, %j : 8] sum [%k : 40] : i32 {
    %a = te.read %x[%i, %j, %k]
    te.yield %a
  }
  %least = te.compute "least" [%i : n] min [%j : 8] : i32 {
    %a = te.read %sums[%i, %j]
    te.yield %a
  }
  %most = te.compute "most" [%i : n] max [%j : 8] : i32 {
    %a = te.read %sums[%i, %j]
    te.yield %a
  }
  return %least, %most : !te.tensor<[n], i32>, !te.tensor<[n], i32>
}

// RUN: terrace-opt %s --target hls --apply-schedule=auto -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: terrace-compile %s --target hls --report 2>&1 | FileCheck %s --check-prefix REPORT --implicit-check-not=warning
// RUN: terrace-opt %s --target hls --print-auto-schedule -o %t.mlir
// RUN: %every-target %t.mlir --entry smooth --schedule auto_smooth --random exact --check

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

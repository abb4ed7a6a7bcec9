// RUN: cx-opt %s --canonicalize | FileCheck %s
// RUN: cx-opt %s --mlir-print-op-generic | cx-opt --canonicalize | cx-opt | FileCheck %s
// RUN: cx-opt %s --canonicalize --trace-patterns -o /dev/null 2>&1 | FileCheck %s --check-prefix=TRACE

// CHECK-LABEL: @constants
// CHECK-NEXT: %square = cx.constant (-1.000000e+00 : f64, 0.000000e+00 : f64)
// CHECK-NEXT: return %square
func.func @constants() -> !cx.complex<f64> {
  %i = cx.constant (0.0 : f64, 1.0 : f64)
  %square = cx.mul %i, %i
  return %square : !cx.complex<f64>
}

// CHECK-LABEL: @parts
// CHECK: return %z, %mixed
func.func @parts(%z: !cx.complex<f32>, %w: !cx.complex<f32>) -> (!cx.complex<f32>, !cx.complex<f32>) {
  %once = cx.conj %z
  %twice = cx.conj %once
  %re = cx.re %twice
  %im = cx.im %z
  // TRACE: mlir:[[@LINE+1]]:{{.*}} `cx.create`: `rejoin_parts` fired
  %same = cx.create %re, %im : f32
  %other = cx.im %w
  // TRACE: mlir:[[@LINE+1]]:{{.*}} `rejoin_parts` declined: the parts are of different numbers
  %mixed = cx.create %re, %other : f32
  return %same, %mixed : !cx.complex<f32>, !cx.complex<f32>
}

// CHECK-LABEL: @powers
// CHECK-NEXT: %cube = cx.power %a to 3
// CHECK-NEXT: return %cube
func.func @powers(%a: !te.tensor<[n, n, 2], f32>) -> !te.tensor<[n, n, 2], f32> {
  %same = cx.power %a to 1
  %cube = cx.power %same to 3
  return %cube : !te.tensor<[n, n, 2], f32>
}

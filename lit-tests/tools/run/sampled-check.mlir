// The interpreter computes only the elements that it compares, and says so.
// RUN: terrace-run %s --dim m=300,n=1000 --check | FileCheck %s
// CHECK: check passed: a sample of {{[0-9]+}} of 300000 elements, corners and edges included ({{[0-9]+}} within their error bounds)

// RUN: terrace-run %s --dim m=3,n=5 --check --random exact | FileCheck %s --check-prefix SMALL
// SMALL: check passed: all 15 elements (15 bit for bit)
func.func @dense(%x: !te.tensor<[m, 500], f32>, %w: !te.tensor<[n, 500], f32>) -> !te.tensor<[m, n], f32> {
  %y = te.compute "y" [%i : m, %j : n] sum [%k : 500] : f32 {
    %a = te.read %x[%i, %k]
    %b = te.read %w[%j, %k]
    %p = arith.mulf %a, %b : f32
    te.yield %p
  }
  return %y : !te.tensor<[m, n], f32>
}

// What only the extents of a call make wrong is refused before compiled code runs.

// RUN: terrace-run %s --entry swapped --dim m=3 --dim k=3 --check
// RUN: not terrace-run %s --entry swapped --dim m=2 --dim k=5 2>&1 | FileCheck %s
// CHECK: index out of range: `%k` runs from 0 to 4, but axis 0 of %a has 2 elements
// CHECK: known-extents.mlir:[[@LINE+4]]
// CHECK: with m = 2, k = 5
func.func @swapped(%a: !te.tensor<[m, k], f32>) -> !te.tensor<[m], f32> {
  %sums = te.compute "sums" [%i : m] sum [%k : k] : f32 {
    %v = te.read %a[%k, %i]
    te.yield %v
  }
  return %sums : !te.tensor<[m], f32>
}

// RUN: not terrace-run %s --entry cube --dim n=100000 2>&1 | FileCheck %s --check-prefix=MEMORY
// MEMORY: out of memory: {{.*}} needs 4000000000000000 bytes
func.func @cube(%a: !te.tensor<[n], f32>) -> !te.tensor<[n, n, n], f32> {
  %cube = te.compute "cube" [%i : n, %j : n, %k : n] : f32 {
    %v = te.read %a[%i]
    te.yield %v
  }
  return %cube : !te.tensor<[n, n, n], f32>
}

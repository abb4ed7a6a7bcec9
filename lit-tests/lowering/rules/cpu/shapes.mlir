// RUN: terrace-opt %s --target llvm:x86-64-v3 --apply-schedule=auto | FileCheck %s
// RUN: %S/../Inputs/each-entry.sh %s terrace-run

// With one token for each sequence, the tiles go along the batch.
// RUNS: decode --dim b=50,n=1
// RUNS: decode --dim b=1,n=1
// RUNS: decode --dim b=3,n=2
// CHECK-LABEL: @decode
// CHECK: tir.if [n < 2]
// CHECK: tir.for unroll
// CHECK: tir.block "y" [%vh = {{.*}} * 6 + %
func.func @decode(%x: !te.tensor<[b, n, 40], f32>, %w: !te.tensor<[48, 40], f32>) -> !te.tensor<[b, n, 48], f32> {
  %y = te.compute "y" [%h : b, %i : n, %j : 48] sum [%k : 40] : f32 {
    %left = te.read %x[%h, %i, %k]
    %right = te.read %w[%j, %k]
    %term = arith.mulf %left, %right : f32
    te.yield %term
  }
  return %y : !te.tensor<[b, n, 48], f32>
}

// With few columns the lanes go down the rows, and the sums are laid out to match.
// RUNS: narrow --dim m=101,k=33
// RUNS: narrow --dim m=70,k=2100
// CHECK-LABEL: @narrow
// CHECK: tir.alloc : !tir.buffer<[3, {{.*}}m{{.*}}], f32>
func.func @narrow(%x: !te.tensor<[m, k], f32>, %w: !te.tensor<[k, 3], f32>) -> !te.tensor<[m, 3], f32> {
  %y = te.compute "y" [%i : m, %j : 3] sum [%k : k] : f32 {
    %left = te.read %x[%i, %k]
    %right = te.read %w[%k, %j]
    %term = arith.mulf %left, %right : f32
    te.yield %term
  }
  return %y : !te.tensor<[m, 3], f32>
}

// A block may call an axis reduced, and never read its results.
// RUNS: last_column
func.func @last_column(%a: !tir.buffer<[300, 64], f32>, %out: !tir.buffer<[300], f32>) {
  tir.for %i : 300 {
    tir.for %k : 64 {
      tir.block "last" [%vi = %i] reduce [%vk = %k] {
        %value = tir.load %a[%vi, %vk]
        tir.store %value, %out[%vi]
      }
    }
  }
  return
}

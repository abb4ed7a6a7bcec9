// The GPU rules for reductions across threads.

// RUN: terrace-opt %s --target cuda:sm_90 --apply-schedule=auto 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='cannot schedule' --implicit-check-not='on the host'
// RUN: %S/../Inputs/each-entry.sh %s %oclgrind terrace-run --target opencl

// RUNS: matrix_vector --dim m=5,k=1031
// RUNS: matrix_vector --dim m=37,k=3
// RUNS: matrix_vector --dim m=3,k=0
// CHECK-LABEL: @matrix_vector(
// CHECK: tir.if [k < 129]
// CHECK: tir.for thread_x %{{.*}} : 8
// CHECK: tir.if [m < 67, k >= 65536]
// CHECK: tir.for block_x
// CHECK: tir.for thread_x %{{.*}} : 256
// CHECK: tir.for vector %{{.*}} : 4
func.func @matrix_vector(%a: !te.tensor<[m, k], f32>, %b: !te.tensor<[k], f32>) -> !te.tensor<[m], f32> {
  %c = te.compute "c" [%i : m] sum [%k : k] : f32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[m], f32>
}

// The matrix runs across the reduction, so threads do too.
// RUNS: vector_matrix
// CHECK-LABEL: @vector_matrix(
// CHECK: tir.for thread_x %{{.*}} : 32
// CHECK: tir.for thread_y %{{.*}} : 32
// CHECK: tir.block "c_partial"
func.func @vector_matrix(%a: !te.tensor<[131, 45], f32>, %b: !te.tensor<[131], f32>) -> !te.tensor<[45], f32> {
  %c = te.compute "c" [%j : 45] sum [%k : 131] : f32 {
    %x = te.read %a[%k, %j]
    %y = te.read %b[%k]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[45], f32>
}

// Short rows share a block.
// RUNS: row_max
// CHECK-LABEL: @row_max(
// CHECK: tir.for thread_y %{{.*}} : 7
// CHECK: tir.for thread_x %{{.*}} : 4
func.func @row_max(%a: !te.tensor<[7, 48], i32>) -> !te.tensor<[7], i32> {
  %r = te.compute "r" [%i : 7] max [%k : 48] : i32 {
    %x = te.read %a[%i, %k]
    te.yield %x
  }
  return %r : !te.tensor<[7], i32>
}

// RUNS: column_sums --dim m=29,n=37
// CHECK-LABEL: @column_sums(
// CHECK: tir.for thread_y %{{.*}} : 32
// CHECK: tir.block "r_partial"
func.func @column_sums(%a: !te.tensor<[m, n], f32>) -> !te.tensor<[n], f32> {
  %r = te.compute "r" [%j : n] sum [%k : m] : f32 {
    %x = te.read %a[%k, %j]
    te.yield %x
  }
  return %r : !te.tensor<[n], f32>
}

// Too few results to fill the device: a second kernel combines the parts.
// RUNS: total --dim n=2051
// CHECK-LABEL: @total(
// CHECK: tir.for block_x %{{.*}} : 1024
// CHECK: tir.for block_x %once : 1
func.func @total(%a: !te.tensor<[n], i32>) -> !te.tensor<[], i32> {
  %r = te.compute "r" [] sum [%k : n] : i32 {
    %x = te.read %a[%k]
    te.yield %x
  }
  return %r : !te.tensor<[], i32>
}

// RUNS: channel_sums --dim b=3
// CHECK-LABEL: @channel_sums(
// CHECK: tir.for block_x
// CHECK: tir.for block_x
func.func @channel_sums(%a: !te.tensor<[b, 3, 5, 7], f32>) -> !te.tensor<[3], f32> {
  %r = te.compute "r" [%c : 3] sum [%n : b, %y : 5, %z : 7] : f32 {
    %x = te.read %a[%n, %c, %y, %z]
    te.yield %x
  }
  return %r : !te.tensor<[3], f32>
}

// One kernel, with nothing but the rows' statistics stored.
// RUNS: softmax --dim b=2,m=3,n=37
// RUNS: softmax --dim b=1,m=2,n=131
// RUNS: softmax --dim b=1,m=5,n=260
// RUNS: softmax --dim b=1,m=1,n=2052
// RUNS: softmax --dim b=1,m=2,n=0
// CHECK-LABEL: @softmax(
// CHECK-NOT: tir.alloc
// CHECK: tir.for block_x
// CHECK-NOT: tir.for block_
// CHECK: tir.block "peak"
// CHECK-NOT: tir.for block_
// CHECK: tir.block "total"
// CHECK-NOT: tir.for block_
// CHECK: tir.block "share"
func.func @softmax(%x: !te.tensor<[b, m, n], f32>) -> !te.tensor<[b, m, n], f32> {
  %peak = te.compute "peak" [%h : b, %i : m] max [%k : n] : f32 {
    %a = te.read %x[%h, %i, %k]
    te.yield %a
  }
  %power = te.compute "power" [%h : b, %i : m, %j : n] : f32 {
    %a = te.read %x[%h, %i, %j]
    %top = te.read %peak[%h, %i]
    %gap = arith.subf %a, %top : f32
    %e = math.exp %gap : f32
    te.yield %e
  }
  %total = te.compute "total" [%h : b, %i : m] sum [%k : n] : f32 {
    %e = te.read %power[%h, %i, %k]
    te.yield %e
  }
  %share = te.compute "share" [%h : b, %i : m, %j : n] : f32 {
    %e = te.read %power[%h, %i, %j]
    %all = te.read %total[%h, %i]
    %q = arith.divf %e, %all : f32
    te.yield %q
  }
  return %share : !te.tensor<[b, m, n], f32>
}

// RUNS: layer_norm --dim m=67
// CHECK-LABEL: @layer_norm(
// CHECK-NOT: tir.alloc
// CHECK: tir.for block_x
// CHECK-NOT: tir.for block_
// CHECK: tir.block "sum"
// CHECK-NOT: tir.for block_
// CHECK: tir.block "factor"
// CHECK-NOT: tir.for block_
// CHECK: tir.block "normed"
func.func @layer_norm(%x: !te.tensor<[m, 72], f32>, %scale: !te.tensor<[72], f32>) -> !te.tensor<[m, 72], f32> {
  %count = arith.constant 72.0 : f32
  %sum = te.compute "sum" [%i : m] sum [%k : 72] : f32 {
    %a = te.read %x[%i, %k]
    te.yield %a
  }
  %centred = te.compute "centred" [%i : m, %j : 72] : f32 {
    %a = te.read %x[%i, %j]
    %all = te.read %sum[%i]
    %mean = arith.divf %all, %count : f32
    %d = arith.subf %a, %mean : f32
    te.yield %d
  }
  %squares = te.compute "squares" [%i : m] sum [%k : 72] : f32 {
    %d = te.read %centred[%i, %k]
    %square = arith.mulf %d, %d : f32
    te.yield %square
  }
  %factor = te.compute "factor" [%i : m] : f32 {
    %epsilon = arith.constant 1.0e-5 : f32
    %all = te.read %squares[%i]
    %variance = arith.divf %all, %count : f32
    %safe = arith.addf %variance, %epsilon : f32
    %r = math.rsqrt %safe : f32
    te.yield %r
  }
  %normed = te.compute "normed" [%i : m, %j : 72] : f32 {
    %d = te.read %centred[%i, %j]
    %r = te.read %factor[%i]
    %g = te.read %scale[%j]
    %unit = arith.mulf %d, %r : f32
    %y = arith.mulf %unit, %g : f32
    te.yield %y
  }
  return %normed : !te.tensor<[m, 72], f32>
}

// A sum that continues from its buffer is shared among threads all the same.
// RUNS: accumulate --dim m=3,k=40
// CHECK-LABEL: @accumulate(
// CHECK: tir.for thread_x %{{.*}} : 256
// CHECK: tir.block "sum_partial_partial"
func.func @accumulate(%a: !tir.buffer<[m, k], f32>, %sums: !tir.buffer<[m], f32>) {
  tir.for %i : m {
    tir.for %l : k {
      tir.block "sum" [%vi = %i] reduce [%vl = %l] {
        %term = tir.load %a[%vi, %vl]
        %so_far = tir.load %sums[%vi]
        %sum = arith.addf %so_far, %term : f32
        tir.store %sum, %sums[%vi]
      }
    }
  }
  return
}

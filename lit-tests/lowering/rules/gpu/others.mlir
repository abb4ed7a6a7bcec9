// The GPU rules for transposes, and for anything else.

// RUN: terrace-opt %s --target cuda:sm_90 --apply-schedule=auto 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='cannot schedule' --implicit-check-not='on the host'
// RUN: %S/../Inputs/each-entry.sh %s %oclgrind terrace-run --target opencl

// RUNS: transpose --dim b=2,m=37,n=45
// CHECK-LABEL: @transpose(
// CHECK: tir.alloc stride [0, 32, 1] : !tir.buffer<[32, 32], f32, scope = shared>
func.func @transpose(%x: !te.tensor<[b, m, n], f32>) -> !te.tensor<[b, n, m], f32> {
  %t = te.compute "t" [%h : b, %j : n, %i : m] : f32 {
    %a = te.read %x[%h, %i, %j]
    te.yield %a
  }
  return %t : !te.tensor<[b, n, m], f32>
}

// Maps become one kernel, with a vector for each thread.
// RUNS: chain --dim m=5,n=13
// CHECK-LABEL: @chain(
// CHECK-NOT: tir.alloc
// CHECK: tir.for vector %ji : 4
// CHECK-NOT: tir.for block_
func.func @chain(%x: !te.tensor<[m, n], f32>, %bias: !te.tensor<[n], f32>) -> !te.tensor<[m, n], f32> {
  %shifted = te.compute "shifted" [%i : m, %j : n] : f32 {
    %a = te.read %x[%i, %j]
    %b = te.read %bias[%j]
    %sum = arith.addf %a, %b : f32
    te.yield %sum
  }
  %squared = te.compute "squared" [%i : m, %j : n] : f32 {
    %a = te.read %shifted[%i, %j]
    %square = arith.mulf %a, %a : f32
    te.yield %square
  }
  return %squared : !te.tensor<[m, n], f32>
}

// A window is summed in a register, and takes the next stage along.
// RUNS: pool
// CHECK-LABEL: @pool(
// CHECK: tir.for thread_x
// CHECK: scope = local
// CHECK: tir.for unroll %dz : 3
// CHECK-NOT: tir.for block_
// CHECK: arith.negf
func.func @pool(%x: !te.tensor<[3, 9, 11], f32>) -> !te.tensor<[3, 4, 5], f32> {
  %most = te.compute "most" [%c : 3, %y : 4, %z : 5] max [%dy : 3, %dz : 3] : f32 {
    %a = te.read %x[%c, %y * 2 + %dy, %z * 2 + %dz]
    te.yield %a
  }
  %negated = te.compute "negated" [%c : 3, %y : 4, %z : 5] : f32 {
    %a = te.read %most[%c, %y, %z]
    %b = arith.negf %a : f32
    te.yield %b
  }
  return %negated : !te.tensor<[3, 4, 5], f32>
}

// A scan shares out the axis that it does not run along.
// RUNS: running_sums --dim m=7,n=300
// CHECK-LABEL: @running_sums(
// CHECK: tir.for thread_x
// CHECK: tir.for %i : m
func.func @running_sums(%x: !te.tensor<[m, n], i32>) -> !te.tensor<[m, n], i32> {
  %zero = arith.constant 0 : i32
  %sums = te.scan "sums" [%i : m, %j : n] as %done : i32 {
    %before = te.read %done[%i - 1, %j] if [%i >= 1] else %zero
    %a = te.read %x[%i, %j]
    %sum = arith.addi %before, %a : i32
    te.yield %sum
  }
  return %sums : !te.tensor<[m, n], i32>
}

// Loops without blocks. The host repeats two kernels.
// RUNS: time_steps --dim n=300
// CHECK-LABEL: @time_steps(
// CHECK: tir.for %t : 3
// CHECK: tir.for block_x
// CHECK: tir.for block_x
func.func @time_steps(%a: !tir.buffer<[n], i32>, %b: !tir.buffer<[n], i32>) {
  tir.for %t : 3 {
    tir.for %i : 1 to n {
      %left = tir.load %a[%i - 1]
      %own = tir.load %a[%i]
      %sum = arith.addi %left, %own : i32
      tir.store %sum, %b[%i]
    }
    tir.for %i : 1 to n {
      %new = tir.load %b[%i]
      tir.store %new, %a[%i]
    }
  }
  return
}

// Overlapping windows are left to one thread each, however large.
// RUNS: wide_windows --dim n=9
// CHECK-LABEL: @wide_windows(
// CHECK: tir.for thread_x %thread : 256
// CHECK-NOT: partial
func.func @wide_windows(%a: !te.tensor<[n + 40], f32>) -> !te.tensor<[n], f32> {
  %r = te.compute "r" [%i : n] sum [%k : 41] : f32 {
    %x = te.read %a[%i + %k]
    te.yield %x
  }
  return %r : !te.tensor<[n], f32>
}

// RUNS: reshape --dim m=0
// RUNS: reshape --dim m=5
// CHECK-LABEL: @reshape(
func.func @reshape(%x: !te.tensor<[m, 3], f32>) -> !te.tensor<[m * 3], f32> {
  %flat = te.compute "flat" [%i : m * 3] : f32 {
    %a = te.read %x[%i floordiv 3, %i mod 3]
    %negated = arith.negf %a : f32
    te.yield %negated
  }
  return %flat : !te.tensor<[m * 3], f32>
}

// NVIDIA's assembler must not lose a negation.
// RUNS: negated_maxima --dim n=37
func.func @negated_maxima(%x: !te.tensor<[n, 3], i32>) -> (!te.tensor<[n], i32>, !te.tensor<[n], ui8>) {
  %most = te.compute "most" [%i : n] max [%k : 3] : i32 {
    %a = te.read %x[%i, %k]
    %factor = arith.constant -2 : i32
    %negated = arith.muli %a, %factor : i32
    te.yield %negated
  }
  %least = te.compute "least" [%i : n] umin [%k : 3] : ui8 {
    %a = te.read %x[%i, %k]
    %byte = arith.trunci %a : i32 to i8
    te.yield %byte
  }
  return %most, %least : !te.tensor<[n], i32>, !te.tensor<[n], ui8>
}

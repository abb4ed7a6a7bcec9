// RUN: terrace-run %s --target interp --schedule late --check
// RUN: terrace-run %s --schedule late --check
// RUN: terrace-opt %s --apply-schedule=late | FileCheck %s

// The sum runs in only one iteration of the loop that it is cached at, and so must its write-back.
// CHECK: tir.block "sum_local" {{.*}} where [
func.func @f(%x: !te.tensor<[4, 6], f32>) -> !te.tensor<[6], f32> {
  %twice = te.compute "twice" [%i : 4, %j : 6] : f32 {
    %value = te.read %x[%i, %j]
    %doubled = arith.addf %value, %value : f32
    te.yield %doubled
  }
  %sum = te.compute "sum" [%j : 6] sum [%k : 4] : f32 {
    %value = te.read %twice[%k, %j]
    te.yield %value
  }
  return %sum : !te.tensor<[6], f32>
}

sched.sequence @late for @f {
  %sum = sched.block "sum"
  %twice = sched.producers %sum
  %i, %j = sched.loops %twice
  %once, %rows = sched.split %i by [12]
  sched.reverse_compute_at %sum, %once
  %outer, %middle, %inner = sched.split %once by [2, 2]
  %back = sched.cache_write %sum at %middle
}

// RUN: %S/Inputs/cases.sh %s

sched.sequence @both_kinds_of_axis for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  sched.pad %s to [4, 8]
  %io, %ko, %ii, %ki = sched.tile %i, %k by [4, 8]
  // CHECK: tir.alloc : !tir.buffer<[{{.*}}(m + 3) floordiv 4{{.*}}], i32>
  // CHECK-NOT: where
  // CHECK: tir.load %x[%vi, %vk] if [
  // CHECK: arith.select
}

sched.sequence @reduce_axis_of_a_result for @matmul {
  %c = sched.block "c"
  sched.pad %c to [1, 1, 4]
  // CHECK: tir.for %k : {{.*}}(k + 3) floordiv 4
  // CHECK: arith.constant -0.0
  // CHECK: %[[X:.*]] = arith.select %{{.*}}, %x,
  // CHECK: %[[Y:.*]] = arith.select %{{.*}}, %y,
  // CHECK: arith.mulf %[[X]], %[[Y]]
}

sched.sequence @spatial_axis_of_a_result for @matmul {
  %c = sched.block "c"
  sched.pad %c to [4, 1, 1]
  // ERROR: expected a temporary, but %c is not one; cache it first
}

sched.sequence @too_few for @matmul {
  %c = sched.block "c"
  sched.pad %c to [4]
  // ERROR: expected 3 multiples, one for each axis of "c", found 1
}

sched.sequence @zero for @matmul {
  %c = sched.block "c"
  sched.pad %c to [1, 1, 0]
  // ERROR: expected a multiple from 1 to 1048576, found 0
}

func.func @difference(%x: !te.tensor<[n], i32>) -> !te.tensor<[], i32> {
  // ARGS: --dim n=5
  %zero = arith.constant 0 : i32
  %d = te.compute "d" [] reduce [%k : n] init(%zero) : i32 {
    %a = te.read %x[%k]
    te.yield %a
  } combine (%so_far, %new) {
    %less = arith.subi %so_far, %new : i32
    te.yield %less
  }
  return %d : !te.tensor<[], i32>
}

sched.sequence @no_identity for @difference {
  %d = sched.block "d"
  sched.pad %d to [4]
  // ERROR: cannot pad a reduce axis of "d": its combiner has no known identity
}

sched.sequence @after_a_split for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  %ko, %ki = sched.split %k by [3]
  sched.pad %s to [1, 8]
  // ERROR: expected %vk to be one whole loop; pad "s" before splitting it
}

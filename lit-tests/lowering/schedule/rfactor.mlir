// RUN: %S/Inputs/cases.sh %s

sched.sequence @lanes for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  %ko, %ki = sched.split %k by [4]
  %partial = sched.rfactor %ki
  sched.vectorize %ki
  // CHECK: %s_partial = tir.alloc : !tir.buffer<[m, 4], i32, scope = local>
  // CHECK: tir.for vector %ki : 4
  // CHECK-NEXT: tir.block "s_partial" [%vi = %i, %vki = %ki] reduce [%vko = %ko]
  // CHECK: tir.block "s" [%vi = %i] reduce
}

sched.sequence @threads for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  sched.reorder %ko, %i, %j
  %partial = sched.rfactor %ko
  sched.parallel %ko
  // CHECK: tir.for parallel %ko
  // CHECK: tir.block "c_partial"
}

sched.sequence @only_reduce_loop for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  %partial = sched.rfactor %k
  // CHECK: tir.alloc : !tir.buffer<[m, n], i32, scope = local>
}

sched.sequence @spatial_loop for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  %partial = sched.rfactor %i
  // ERROR: expected one block to reduce over %i, found 0
}

sched.sequence @no_combiner for @horner {
  %h = sched.block "h"
  %i, %k = sched.loops %h
  %partial = sched.rfactor %k
  // ERROR: cannot regroup "h": it does not update its elements with sum, product, min, max, and, or or xor
}

sched.sequence @inside_a_tile for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  %ko, %ki = sched.split %k by [4]
  %tile = sched.blockize %ki
  %partial = sched.rfactor %ki
  // ERROR: expected the reduce axes of "s" to use only its own loops
}

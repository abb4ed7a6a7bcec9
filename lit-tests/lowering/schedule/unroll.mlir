// RUN: %S/Inputs/cases.sh %s

sched.sequence @reduction for @convolve {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  sched.unroll %k
  // CHECK: tir.for unroll %k : 3
}

sched.sequence @carried for @plain {
  %i = sched.loop "i"
  %io, %ii = sched.split %i by [2]
  sched.unroll %ii
  // CHECK: tir.for unroll %ii : 2
}

sched.sequence @with_a_temporary for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [2]
  sched.compute_at %p, %ji
  sched.unroll %ji
  // CHECK: tir.for unroll %ji : 2
  // CHECK-NEXT: tir.alloc
}

sched.sequence @symbolic for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.unroll %k
  // ERROR: expected a constant extent for `unroll`, but %k has k; split it first
}

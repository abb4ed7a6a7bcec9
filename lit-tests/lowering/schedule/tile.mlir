// RUN: %S/Inputs/cases.sh %s

sched.sequence @guarded for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %io, %jo, %ii, %ji = sched.tile %i, %j by [4, 8]
  // CHECK: tir.for %io : (m + 3) floordiv 4
  // CHECK-NEXT: tir.for %jo : (n + 7) floordiv 8
  // CHECK-NEXT: tir.for %ii : 4
  // CHECK-NEXT: tir.for %ji : 8
}

sched.sequence @with_a_reduce_loop for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jo, %ko, %ji, %ki = sched.tile %j, %k by [4, 8]
  // CHECK: tir.for %ko
  // CHECK-NEXT: tir.for %ji
}

sched.sequence @without_blocks for @plain {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %io, %jo, %ii, %ji = sched.tile %i, %j by [2, 3]
  // CHECK: tir.for %io
  // CHECK-NEXT: tir.for %jo
  // CHECK-NEXT: tir.for %ii
}

sched.sequence @too_few_sizes for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %io, %jo, %ii, %ji = sched.tile %i, %j by [4]
  // ERROR: expected 2 sizes, one for each loop, found 1
}

sched.sequence @not_a_box for @triangle {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %io, %jo, %ii, %ji = sched.tile %i, %j by [2, 2]
  // ERROR: the bounds of %jo depend on %ii
}

// RUN: %S/Inputs/cases.sh %s

sched.sequence @with_a_tail for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jo, %ji = sched.split %j by [8]
  sched.reorder %k, %ji
  sched.vectorize %ji
  // CHECK: tir.for vector %ji : 8
}

sched.sequence @strided_around_a_loop for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %io, %ii = sched.split %i by [3]
  sched.vectorize %ii
  // CHECK: tir.for vector %ii : 3
}

sched.sequence @without_blocks for @plain {
  %j = sched.loop "j"
  %jo, %ji = sched.split %j by [4]
  sched.vectorize %ji
  // CHECK: tir.for vector %ji : 4
}

sched.sequence @symbolic for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.vectorize %j
  // ERROR: expected a constant extent for `vector`, but %j has n; split it first
}

sched.sequence @reduction for @convolve {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  sched.vectorize %k
  // ERROR: cannot make %k `vector`: two of its iterations may touch one element
  // ERROR: "c" writes %c[%i]
}

sched.sequence @nested for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %io, %jo, %ii, %ji = sched.tile %i, %j by [2, 4]
  sched.vectorize %ji
  sched.vectorize %ii
  // ERROR: %ji in the same nest is already `vector`
}

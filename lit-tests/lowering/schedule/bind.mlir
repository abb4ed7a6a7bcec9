// RUN: %S/Inputs/cases.sh %s

sched.sequence @grid for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jo, %jv, %ji = sched.split %j by [2, 8]
  sched.bind %i to block_y
  sched.bind %jo to block_x
  sched.bind %jv to vthread
  sched.bind %ji to thread_x
  // ONLY-ON: interp
  // CHECK: tir.for block_y %i : m
  // CHECK-NEXT: tir.for block_x %jo
  // CHECK-NEXT: tir.for vthread %jv : 2
  // CHECK-NEXT: tir.for thread_x %ji : 8
}

sched.sequence @not_an_axis for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.bind %i to parallel
  // ERROR: expected block_x, thread_x, their y and z, or vthread, found parallel
}

sched.sequence @reduction for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.bind %k to thread_x
  // ONLY-ON: interp
  // CHECK: tir.for thread_x %k
}

sched.sequence @reduction_across_blocks for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.bind %k to block_x
  // ERROR: cannot make %k `block_x`: two of its iterations may touch one element
}

sched.sequence @axis_taken for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.bind %i to block_x
  sched.bind %j to block_x
  // ERROR: %i in the same nest is already `block_x`
}

sched.sequence @symbolic_virtual_threads for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.bind %j to vthread
  // ERROR: expected a constant extent for `vthread`, but %j has n
}

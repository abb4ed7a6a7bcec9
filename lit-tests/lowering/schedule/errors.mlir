// RUN: %S/Inputs/cases.sh %s

// A step is refused at its own line, in the user's names.

sched.sequence @split_by_zero for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %io, %ii = sched.split %i by [0]
  // ERROR: expected a factor of at least 1, found 0
}

sched.sequence @loop_listed_twice for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.reorder %j, %i, %j
  // ERROR: expected each loop once, found %j twice
}

sched.sequence @consumed_loop for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ij = sched.fuse %i, %j
  sched.parallel %i
  // ERROR: %i no longer exists: `sched.fuse` consumed it
  // ERROR: %ij = sched.fuse %i, %j
  // ERROR-NEXT: consumed here
}

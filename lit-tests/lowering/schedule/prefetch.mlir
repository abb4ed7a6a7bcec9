// RUN: %S/Inputs/cases.sh %s

sched.sequence @past_the_end for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jo, %ji = sched.split %j by [8]
  sched.reorder %k, %ji
  sched.vectorize %ji
  sched.prefetch %c, "b" in %k by 1000
  // CHECK: tir.prefetch %b[%k + 1000, %jo * 8 + %ji]
  // CHECK-NEXT: tir.load %b[%vk, %vj]
}

sched.sequence @temporary for @fork {
  %p = sched.block "p"
  %i = sched.loops %p
  sched.prefetch %p, "p" in %i by 1
  // ERROR: expected a parameter or a constant, found %p
}

sched.sequence @stays for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.prefetch %c, "a" in %j by 1
  // ERROR: expected "c" to move through %a as %j advances
}

sched.sequence @backwards for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.prefetch %c, "a" in %k by -1
  // ERROR: expected a distance from 0 to 1048576, found -1
}

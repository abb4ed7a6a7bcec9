// RUN: %S/Inputs/cases.sh %s

sched.sequence @per_tile for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jo, %ji = sched.split %j by [8]
  sched.reorder %k, %ji
  %back = sched.cache_write %c at %jo
  // CHECK: tir.for %jo
  // CHECK-NEXT: %c_local = tir.alloc : {{.*}} scope = local>
  // CHECK: tir.store %{{.*}}, %c_local[%vi, %vj]
  // CHECK: tir.block "c_local" {{.*}} where
  // CHECK: tir.store %{{.*}}, %c[%vi, %vj]
}

sched.sequence @inside_a_reduction for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  %back = sched.cache_write %c at %ko
  // CHECK: tir.block "c_init"
  // CHECK: tir.for %ko
  // CHECK: tir.block "c_fetch"
  // CHECK: tir.block "c"
  // CHECK: tir.block "c_local"
}

sched.sequence @continues_from_the_buffer for @horner {
  %h = sched.block "h"
  %back = sched.cache_write %h in global
  // CHECK: tir.block "h_fetch"
  // CHECK: tir.block "h"
  // CHECK: tir.block "h_global"
}

sched.sequence @reads_another_element for @scan {
  %s = sched.block "s"
  %back = sched.cache_write %s
  // ERROR: only the element that "s" stores at its point can be cached, but "s" reads %s[%i - 1]
}

sched.sequence @foreign_loop for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %back = sched.cache_write %p at %j
  // ERROR: expected %j among the loops of "p"
}

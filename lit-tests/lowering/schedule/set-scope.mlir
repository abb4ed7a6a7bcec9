// RUN: %S/Inputs/cases.sh %s

sched.sequence @temporary for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_at %p, %j
  sched.set_scope %p, "p" to local
  // CHECK: tir.alloc : !tir.buffer<[n + 2], i32, scope = local>
}

sched.sequence @parameter for @blur {
  %p = sched.block "p"
  sched.set_scope %p, "x" to local
  // ERROR: expected a temporary, but %x is not one; cache it first
  // ERROR: %x is a parameter or a result of the function
}

// RUN: %S/Inputs/cases.sh %s

sched.sequence @by_size for @matmul {
  %c = sched.block "c"
  %large = sched.specialize %c if [n <= 4]
  %i, %j, %k = sched.loops %large
  %jo, %ji = sched.split %j by [8]
  // CHECK: tir.if [n < 5]
  // CHECK: tir.block "c"
  // CHECK: } else {
  // CHECK: tir.for %ji : 8
  // CHECK: tir.block "c_else"
}

sched.sequence @removes_a_guard for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %other = sched.specialize %c if [n mod 5 == 0]
  %jo, %ji = sched.split %j by [5]
  // CHECK: tir.for %ji : 5
  // CHECK-NOT: where
  // CHECK: } else {
}

sched.sequence @with_its_temporary for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %p_else, %c_else = sched.specialize %p, %c if [n >= 1]
  sched.compute_inline %p
  // CHECK: tir.if [n >= 1]
  // CHECK-NOT: tir.alloc
  // CHECK: } else {
  // CHECK-NEXT: tir.alloc
}

sched.sequence @unbound_extent for @matmul {
  %c = sched.block "c"
  %other = sched.specialize %c if [q <= 4]
  // ERROR: no parameter of the function binds the extent `q`
}

sched.sequence @no_condition for @matmul {
  %c = sched.block "c"
  %other = sched.specialize %c if []
  // ERROR: expected at least one block and one condition
}

sched.sequence @two_scopes for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %first = sched.specialize %p if [n >= 1]
  %second, %third = sched.specialize %p, %c if [n >= 2]
  // ERROR: expected blocks of one scope
}

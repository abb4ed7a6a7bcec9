// RUN: %S/Inputs/cases.sh %s

sched.sequence @reduce_loop_first for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.reorder %k, %j, %i
  // CHECK: tir.for %k : k
  // CHECK-NEXT: tir.for %j : n
  // CHECK-NEXT: tir.for %i : m
}

sched.sequence @others_stay for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.reorder %k, %i
  // CHECK: tir.for %k : k
  // CHECK-NEXT: tir.for %j : n
  // CHECK-NEXT: tir.for %i : m
}

sched.sequence @regroups_a_sum for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  sched.reorder %ki, %ko
  // CHECK: tir.for %ki : 4
  // CHECK-NEXT: tir.for %ko
}

sched.sequence @without_blocks for @plain {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.reorder %j, %i
  // CHECK: tir.for %j : n
  // CHECK-NEXT: tir.for %i : 1 to m
}

sched.sequence @keeps_each_point_in_order for @horner {
  %h = sched.block "h"
  %i, %k = sched.loops %h
  sched.reorder %k, %i
  // CHECK: tir.for %k : n
  // CHECK-NEXT: tir.for %i : m
}

sched.sequence @order_matters for @horner {
  %h = sched.block "h"
  %i, %k = sched.loops %h
  %ko, %ki = sched.split %k by [2]
  sched.reorder %ki, %ko
  // ERROR: this order may swap two accesses to one element
  // ERROR-DAG: "h" reads %out[%i]
  // ERROR-DAG: "h" writes %out[%i]
}

sched.sequence @two_nests for @fork {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.reorder %j, %i
  // ERROR: %j and %i are not in one nest
}

sched.sequence @imperfect for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %init = sched.decompose_reduction %c
  sched.reorder %k, %j
  // ERROR: expected %j to hold %k and nothing else
}

sched.sequence @not_a_box for @triangle {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.reorder %j, %i
  // ERROR: the bounds of %j depend on %i
}

// The init would run again in the iterations of %outer that the guard of the split skips.
sched.sequence @between_repeats for @row_sums {
  %sums = sched.block "s"
  %i, %k = sched.loops %sums
  %once = sched.unit_loop %k
  %whole, %outer, %inner = sched.split %once by [2, 3]
  sched.reorder %k, %inner
  // ERROR: runs between %{{whole|outer}} and %inner, which share a condition
}

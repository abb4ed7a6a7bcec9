// RUN: %S/Inputs/cases.sh %s

sched.sequence @guarded for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jo, %ji = sched.split %j by [4]
  // CHECK: tir.for %jo : (n + 3) floordiv 4
  // CHECK-NEXT: tir.for %ji : 4
  // CHECK: tir.block "c" [%vi = %i, %vj = %jo * 4 + %ji] reduce [%vk = %k] where [%jo * 4 + %ji < n]
}

sched.sequence @several_factors for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %k0, %k1, %k2 = sched.split %k by [2, 3]
  // CHECK: reduce [%vk = %k0 * 6 + %k1 * 3 + %k2] where [%k0 * 6 + %k1 * 3 + %k2 < k]
}

sched.sequence @exact for @convolve {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  %ko, %ki = sched.split %k by [3]
  // CHECK: tir.for %ko : 1
  // CHECK-NOT: where
}

sched.sequence @symbolic_factor for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jo, %ji = sched.split %j by [m + 1]
  // CHECK: tir.for %ji : m + 1
}

// The tail must not start the reduction again.
sched.sequence @peeled_reduction for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4] tail peel
  // CHECK: tir.block "c_init"
  // CHECK: tir.for %ko : k floordiv 4
  // CHECK-NOT: where
  // CHECK: tir.block "c_tail"
  // CHECK-NOT: tir.init
}

sched.sequence @without_blocks for @plain {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %io, %ii = sched.split %i by [4]
  %jo, %ji = sched.split %j by [3] tail peel
  // CHECK: tir.for %ii : 4
  // CHECK-NEXT: tir.for %jo : n floordiv 3
  // CHECK: tir.if [%io * 4 + %ii < m - 1]
}

sched.sequence @dependent_bounds for @triangle {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %jo, %ji = sched.split %j by [4]
  // CHECK: tir.for %jo : (%i + 3) floordiv 4
}

sched.sequence @by_zero for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %a, %b = sched.split %j by [0]
  // ERROR: expected a factor of at least 1, found 0
}

sched.sequence @factor_may_be_zero for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %a, %b = sched.split %j by [k]
  // ERROR: expected a factor of at least 1, found k
}

sched.sequence @unbound_extent for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %a, %b = sched.split %j by [q + 1]
  // ERROR: no parameter of the function binds the extent `q`
}

sched.sequence @no_factor for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %a = sched.split %j by []
  // ERROR: expected at least one factor
}

sched.sequence @huge for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %a, %b, %d = sched.split %j by [4294967296, 4294967296]
  // ERROR: the factors multiply past the limit of 4294967296
}

sched.sequence @not_serial for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.parallel %i
  %a, %b = sched.split %i by [2]
  // ERROR: expected a serial loop, but %i is already `parallel`
}

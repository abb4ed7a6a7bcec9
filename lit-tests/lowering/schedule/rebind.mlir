// RUN: %S/Inputs/cases.sh %s

sched.sequence @fused_then_padded for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ij = sched.fuse %i, %j
  sched.rebind %c
  %back = sched.reindex %c, "c"
  sched.pad %c to [16, 1]
  // CHECK: %c_global = tir.alloc : !tir.buffer<[((m * n + 15) floordiv 16) * 16], f32>
  // CHECK: tir.block "c" [%vij = %ij] reduce [%vk = %k] {
  // CHECK: tir.load %a[%vij floordiv n, %vk] if
  // CHECK: tir.store %{{.*}}, %c_global[%vij]
  // CHECK: tir.store %{{.*}}, %c[%vij floordiv n, %vij mod n]
}

sched.sequence @split_in_any_order for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  sched.reorder %ko, %j
  sched.rebind %c
  // CHECK: tir.block "c" [%vi = %i, %vj = %j] reduce [%vko = %ko, %vki = %ki] where
  // CHECK: tir.load %a[%vi, %vko * 4 + %vki]
}

sched.sequence @under_outer_loops for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_at %p, %j
  sched.rebind %p
  // ERROR: expected "p" to use only its own loops, found %j
}

sched.sequence @a_scan for @scan {
  %s = sched.block "s"
  sched.rebind %s
  // ERROR: expected only spatial and reduce axes in "s"
}

sched.sequence @around_a_block for @row_sums {
  %sums = sched.block "s"
  %once = sched.unit_loop %sums
  sched.parallel %once
  // CHECK: tir.for parallel %once : 1 {
  // CHECK-NEXT: tir.for %i : m
}

sched.sequence @around_a_loop for @plain {
  %j = sched.loop "j"
  %once = sched.unit_loop %j
  // CHECK: tir.for %i : 1 to m
  // CHECK-NEXT: tir.for %once : 1 {
  // CHECK-NEXT: tir.for %j : n
}

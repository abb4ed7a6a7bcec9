// RUN: %S/Inputs/cases.sh %s

sched.sequence @transposed for @chain {
  %p = sched.block "p"
  sched.transform_layout %p, "p" [a, b] to [b, a]
  // CHECK: tir.alloc : !tir.buffer<[n, m], i32>
  // CHECK: tir.store %square, %p[%vj, %vi]
  // CHECK: tir.load %p[%vs, %vr]
}

sched.sequence @panels for @chain {
  %p = sched.block "p"
  sched.transform_layout %p, "p" [a, b] to [b floordiv 4, a, b mod 4]
  // CHECK: tir.store %square, %p[%vj floordiv 4, %vi, %vj mod 4]
}

sched.sequence @collides for @chain {
  %p = sched.block "p"
  sched.transform_layout %p, "p" [a, b] to [a + b]
  // ERROR: cannot prove that each element of %p gets a place of its own
}

sched.sequence @negative for @chain {
  %p = sched.block "p"
  sched.transform_layout %p, "p" [a, b] to [a, b - 1]
  // ERROR: cannot prove that the index `b - 1` is at least 0 and bounded
}

sched.sequence @wrong_rank for @chain {
  %p = sched.block "p"
  sched.transform_layout %p, "p" [a] to [a]
  // ERROR: expected 2 distinct names for the axes of %p
}

sched.sequence @unbound_extent for @chain {
  %p = sched.block "p"
  sched.transform_layout %p, "p" [a, b] to [a, b + q]
  // ERROR: no parameter of the function binds the extent `q`
}

sched.sequence @aligned for @chain {
  %p = sched.block "p"
  sched.storage_align %p, "p" axis 0 multiple 8
  sched.transform_layout %p, "p" [a, b] to [b, a]
  // ERROR: %p already has a `sched.storage_align`
}

sched.sequence @parameter for @chain {
  %p = sched.block "p"
  sched.transform_layout %p, "x" [a, b] to [b, a]
  // ERROR: expected a temporary, but %x is not one
}

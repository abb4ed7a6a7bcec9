// RUN: %S/Inputs/cases.sh %s

sched.sequence @elementwise for @chain {
  %p = sched.block "p"
  %c = sched.block "c"
  %r, %s = sched.loops %c
  sched.reverse_compute_inline %c
  // CHECK-NOT: tir.alloc
  // CHECK: tir.block "p"
  // CHECK: arith.subi %square
  // CHECK-NEXT: tir.store %difference, %c[%vi, %vj]
  // CHECK-NOT: tir.block
}

sched.sequence @into_a_write_back for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  %c = sched.block "c"
  %back = sched.cache_write %s at %i
  sched.reverse_compute_inline %c
  // CHECK: tir.block "s_local"
  // CHECK: arith.muli
  // CHECK-NEXT: tir.store %square, %c[
}

sched.sequence @into_a_reduction for @row_sums {
  %c = sched.block "c"
  sched.reverse_compute_inline %c
  // ERROR: "s" is a reduction; give it a `sched.cache_write` first
}

sched.sequence @stencil for @blur {
  %c = sched.block "c"
  sched.reverse_compute_inline %c
  // ERROR: expected "c" to read one element of %p for each of its points
}

sched.sequence @second_reader for @fork {
  %copy = sched.block "copy"
  sched.reverse_compute_inline %copy
  // ERROR: expected only "p" to write %p, and only "copy" to read it
}

sched.sequence @no_producer for @blur {
  %p = sched.block "p"
  sched.reverse_compute_inline %p
  // ERROR: "p" reads no temporary that a block stores to directly
}

sched.sequence @blocked for @in_place {
  %add = sched.block "add"
  sched.reverse_compute_inline %add
  // ERROR: "add" cannot move up into "save"
  // ERROR-DAG: "square" writes %a[%j]
  // ERROR-DAG: "add" reads %a[%l]
}

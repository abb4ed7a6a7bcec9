// RUN: %S/Inputs/cases.sh %s

sched.sequence @producers_and_consumers for @fork {
  %mirror = sched.block "mirror"
  %p = sched.producers %mirror
  %first, %second = sched.consumers %p
  %j = sched.loops %first
  sched.parallel %j
  // CHECK: tir.for %i : n
  // CHECK: tir.for parallel %j : n
  // CHECK-NEXT: tir.block "copy"
  // CHECK: tir.for %l : n
}

sched.sequence @loop_by_name for @plain {
  %j = sched.loop "j"
  sched.parallel %j
  // CHECK: tir.for parallel %j : n
}

sched.sequence @loops_end_at_a_block for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %tile = sched.blockize %k
  %only = sched.loops %c
  %ko, %ki = sched.split %only by [4]
  // CHECK: tir.block "c_tile"
  // CHECK-NEXT: tir.for %ko
}

sched.sequence @misspelt_block for @fork {
  %b = sched.block "miror"
  // ERROR: there is no block "miror"; did you mean "mirror"?
}

sched.sequence @unknown_loop for @plain {
  %b = sched.loop "rows"
  // ERROR: there is no loop "rows"; there are: "i", "j"
}

sched.sequence @ambiguous_loop for @plain {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %io, %ii = sched.split %i by [2] tail peel
  %again = sched.loop "j"
  // ERROR: expected one loop named "j", found 2
}

sched.sequence @numbered_loop for @plain {
  %i = sched.loop "i"
  %io, %ii = sched.split %i by [2] tail peel
  %last = sched.loop "j" number 1
  sched.parallel %last
  // CHECK: tir.for %j : n
  // CHECK: tir.for parallel %j : n
}

sched.sequence @number_too_high for @plain {
  %j = sched.loop "j" number 1
  // ERROR: there is no loop "j" number 1: 1 have that name
}

sched.sequence @too_few_names for @matmul {
  %c = sched.block "c"
  %i, %j = sched.loops %c
  // ERROR: `sched.loops` gives 3 results here, but 2 are named
}

sched.sequence @too_few_consumers for @fork {
  %p = sched.block "p"
  %only = sched.consumers %p
  // ERROR: `sched.consumers` gives 2 results here, but 1 are named
}

sched.sequence @no_producers for @fork {
  %p = sched.block "p"
  %none = sched.producers %p
  // ERROR: `sched.producers` gives 0 results here, but 1 are named
}

sched.sequence @names_that_the_printer_numbered for @chain {
  %p = sched.block "p"
  %c = sched.block "c"
  %i, %j = sched.loops %p
  %r, %s = sched.loops %c
  %outer, %inner = sched.split %j by [4]
  %outer_0, %inner_0 = sched.split %s by [4]
  %second = sched.loop "inner" number 1
  sched.vectorize %second
  // CHECK: tir.for %inner : 4
  // CHECK: tir.for vector %inner : 4
}

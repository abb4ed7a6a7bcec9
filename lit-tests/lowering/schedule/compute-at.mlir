// RUN: %S/Inputs/cases.sh %s

sched.sequence @per_tile for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [4]
  sched.compute_at %p, %jo
  // CHECK: tir.for %jo
  // CHECK-NEXT: %p = tir.alloc
  // CHECK-NEXT: tir.for %i : 6
  // CHECK-NEXT: tir.block "p" [%vi = %jo * 4 + %i] where
  // CHECK: tir.block "c"
}

sched.sequence @per_point for @chain {
  %p = sched.block "p"
  %c = sched.block "c"
  %r, %s = sched.loops %c
  sched.compute_at %p, %s
  // CHECK: tir.for %s : n
  // CHECK: tir.block "p"
}

sched.sequence @a_reduction for @row_sums {
  %s = sched.block "s"
  %j = sched.loop "j"
  %jo, %ji = sched.split %j by [2]
  sched.compute_at %s, %jo
  // CHECK: tir.for %jo
  // CHECK: tir.for %k : n
  // CHECK-NEXT: tir.block "s"
}

sched.sequence @then_further_in for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [4]
  sched.compute_at %p, %jo
  sched.compute_at %p, %ji
  // CHECK: tir.for %ji : 4
  // CHECK-NEXT: %p = tir.alloc
  // CHECK-NEXT: tir.for %i : 3
}

sched.sequence @own_loop for @blur {
  %p = sched.block "p"
  %i = sched.loops %p
  sched.compute_at %p, %i
  // ERROR: expected %i in a nest that follows the nest of "p"
}

sched.sequence @second_reader for @fork {
  %p = sched.block "p"
  %j = sched.loop "j"
  sched.compute_at %p, %j
  // ERROR: "mirror" reads %p[{{.*}}], outside %j
}

sched.sequence @a_result for @fork {
  %copy = sched.block "copy"
  %l = sched.loop "l"
  sched.compute_at %copy, %l
  // ERROR: expected a temporary, but %copy is not one; cache it first
}

sched.sequence @input_changes for @in_place {
  %save = sched.block "save"
  %l = sched.loop "l"
  sched.compute_at %save, %l
  // ERROR: an input of "save" may change before its new place
  // ERROR-DAG: "save" reads %a[
  // ERROR-DAG: "square" writes %a[%j]
}

sched.sequence @reads_its_own_output for @in_place {
  %square = sched.block "square"
  %l = sched.loop "l"
  sched.compute_at %square, %l
  // ERROR: "square" reads %a[%j], so it depends on what that buffer held before
}

sched.sequence @a_scan for @scan {
  %s = sched.block "s"
  %j = sched.loop "j"
  sched.compute_at %s, %j
  // ERROR: cannot give "s" new loops: it has ordered axes
}

sched.sequence @loses_a_kind for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %i = sched.loops %p
  sched.parallel %i
  sched.compute_at %p, %j
  // ERROR: expected a serial loop, but %i is already `parallel`
}

sched.sequence @reduce_loop_is_shared for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  %ko, %ki = sched.split %k by [2]
  %copy = sched.cache_read %s, "x" at %ko
  %j = sched.loop "j"
  sched.compute_at %s, %j
  // ERROR: cannot give "s" new loops: its reduce loops hold other blocks too
}

sched.sequence @keeps_its_order for @horner {
  %h = sched.block "h"
  %i, %k = sched.loops %h
  %ko, %ki = sched.split %k by [2]
  sched.compute_at %h, %ki
  // ERROR: cannot give "h" new loops: its reduction must keep its order
}

sched.sequence @strided_points for @awkward {
  %b = sched.block "spread"
  %l = sched.loop "l"
  sched.compute_at %b, %l
  // ERROR: cannot give "spread" new loops: the points that it runs do not form a box
}

sched.sequence @loop_variable for @awkward {
  %b = sched.block "direct"
  %l = sched.loop "l"
  sched.compute_at %b, %l
  // ERROR: cannot give "direct" new loops: its body uses a loop variable directly
}

sched.sequence @shifted_store for @awkward {
  %b = sched.block "shifted"
  %l = sched.loop "l"
  sched.compute_at %b, %l
  // ERROR: "shifted" writes %t[{{.*}}], but only a store indexed by exactly the spatial axes will do
}

sched.sequence @second_writer for @awkward {
  %b = sched.block "first"
  %l = sched.loop "l"
  sched.compute_at %b, %l
  // ERROR: expected only "first" to write %t
}

sched.sequence @kept_between_runs for @repeated {
  %p = sched.block "p"
  %j = sched.loop "j"
  sched.compute_at %p, %j
  // ERROR: %t is kept from one run of %round to the next
}

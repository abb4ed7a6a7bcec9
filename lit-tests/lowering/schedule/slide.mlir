// RUN: %S/Inputs/cases.sh %s

sched.sequence @by_points for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_at %p, %j
  sched.slide %p
  // CHECK: %p = tir.alloc : !tir.buffer<[3], i32>
  // CHECK-NEXT: tir.for %j : n
  // CHECK: tir.store %square, %p[%vi mod 3]
}

sched.sequence @by_tiles for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [4]
  sched.compute_at %p, %jo
  sched.slide %p
  // CHECK: %p = tir.alloc : !tir.buffer<[6], i32>
  // CHECK-NEXT: tir.for %jo
}

sched.sequence @not_at_a_loop for @blur {
  %p = sched.block "p"
  sched.slide %p
  // ERROR: cannot slide "p": it is not computed at a loop
}

sched.sequence @in_parallel for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_at %p, %j
  sched.parallel %j
  sched.slide %p
  // ERROR: expected a serial loop, but %j is already `parallel`
}

sched.sequence @then_parallel for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_at %p, %j
  sched.slide %p
  sched.parallel %j
  // ERROR: cannot make %j `parallel`
  // ERROR: "p" writes %p[
}

sched.sequence @two_axes for @chain {
  %p = sched.block "p"
  %c = sched.block "c"
  %r, %s = sched.loops %c
  %rs = sched.fuse %r, %s
  sched.compute_at %p, %rs
  sched.slide %p
  // ERROR: its window must move along exactly one axis as %rs advances
}

sched.sequence @backwards for @fork {
  %p = sched.block "p"
  %mirror = sched.block "mirror"
  %l = sched.loops %mirror
  %own = sched.cache_read %mirror, "p" at %l
  sched.slide %own
  // ERROR: its window must have a bounded size and only move forwards
}

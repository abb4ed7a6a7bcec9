// RUN: %S/Inputs/cases.sh %s

sched.sequence @per_tile for @chain {
  %p = sched.block "p"
  %c = sched.block "c"
  %r, %s = sched.loops %c
  %i, %j = sched.loops %p
  %io, %jo, %ii, %ji = sched.tile %i, %j by [2, 4]
  sched.reverse_compute_at %c, %jo
  // CHECK: tir.block "p"
  // CHECK: tir.for %r : 2
  // CHECK-NEXT: tir.for %s : 4
  // CHECK-NEXT: tir.block "c" [%vr = %io * 2 + %r, %vs = %jo * 4 + %s] where
}

sched.sequence @after_a_reduction for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  %c = sched.block "c"
  sched.reverse_compute_at %c, %i
  // CHECK: tir.block "s"
  // CHECK: tir.block "c" [%vj = %i{{.*}}]
}

sched.sequence @by_hand for @in_place {
  %add = sched.block "add"
  %j = sched.loop "j"
  %jo, %ji = sched.split %j by [3]
  sched.reverse_compute_at %add, %jo
  // CHECK: tir.block "add" [%{{.*}} = %jo * 3 +
}

sched.sequence @inside_a_reduction for @row_sums {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  %c = sched.block "c"
  sched.reverse_compute_at %c, %k
  // ERROR: "c" would run before its data is final
  // ERROR-DAG: "s" writes %s[%i]
  // ERROR-DAG: "c" reads %s[
}

sched.sequence @stencil for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %i = sched.loops %p
  sched.reverse_compute_at %c, %i
  // ERROR: "c" would run before its data is final
}

sched.sequence @own_loop for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.reverse_compute_at %c, %j
  // ERROR: expected %j in a nest that precedes the nest of "c"
}

sched.sequence @unrelated for @fork {
  %mirror = sched.block "mirror"
  %j = sched.loop "j"
  sched.reverse_compute_at %mirror, %j
  // ERROR: nothing in %j writes what "mirror" reads
}

sched.sequence @blocked for @in_place {
  %add = sched.block "add"
  %i = sched.loop "i"
  sched.reverse_compute_at %add, %i
  // ERROR: "add" cannot move up past what precedes it
  // ERROR-DAG: "square" writes %a[%j]
  // ERROR-DAG: "add" reads %a[%l]
}

func.func @part(%x: !tir.buffer<[n], i32>, %t: !tir.buffer<[n], i32>, %out: !tir.buffer<[n], i32>) {
  // ARGS: --dim n=5
  tir.for %i : n - 1 {
    tir.block "p" [%v = %i] {
      %a = tir.load %x[%v]
      tir.store %a, %t[%v]
    }
  }
  tir.for %j : n {
    tir.block "c" [%v = %j] {
      %a = tir.load %t[%v]
      tir.store %a, %out[%v]
    }
  }
  return
}

sched.sequence @points_left_out for @part {
  %c = sched.block "c"
  %i = sched.loop "i"
  sched.reverse_compute_at %c, %i
  // ERROR: cannot prove that the tiles would run each point of "c" exactly once
}

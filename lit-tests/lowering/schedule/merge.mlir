// RUN: %S/Inputs/cases.sh %s

sched.sequence @same_point for @fork {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.merge %i, %j
  // CHECK: tir.for %i : n
  // CHECK-NEXT: tir.block "p"
  // CHECK-NOT: tir.for
  // CHECK: tir.block "copy" [%vj = %i]
}

sched.sequence @past_a_neighbour for @fork {
  %j = sched.loop "j"
  %l = sched.loop "l"
  sched.merge %j, %l
  // CHECK: tir.block "mirror" [%vl = %j]
}

sched.sequence @by_hand for @in_place {
  %j = sched.loop "j"
  %l = sched.loop "l"
  sched.merge %j, %l
  // CHECK: tir.block "add" [%v = %j]
}

sched.sequence @reads_ahead for @fork {
  %i = sched.loop "i"
  %l = sched.loop "l"
  sched.merge %i, %l
  // ERROR: merging may swap two accesses to one element
  // ERROR-DAG: "p" writes %p[%i]
  // ERROR-DAG: "mirror" reads %p[
}

sched.sequence @blocked for @in_place {
  %i = sched.loop "i"
  %l = sched.loop "l"
  sched.merge %i, %l
  // ERROR: %l cannot move up past what lies between the loops
  // ERROR-DAG: "square" writes %a[%j]
  // ERROR-DAG: "add" reads %a[%l]
}

sched.sequence @backwards for @fork {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.merge %j, %i
  // ERROR: expected %i to follow %j in the same block
}

sched.sequence @unequal for @blur {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.merge %i, %j
  // ERROR: expected equal extents, found n + 2 and n
}

sched.sequence @loses_a_kind for @fork {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.parallel %j
  sched.merge %i, %j
  // ERROR: expected a serial loop, but %j is already `parallel`
}

func.func @two_sums(%x: !te.tensor<[n], i32>) -> (!te.tensor<[], i32>, !te.tensor<[], i32>) {
  // ARGS: --dim n=5
  %total = te.compute "total" [] sum [%i : n] : i32 {
    %a = te.read %x[%i]
    te.yield %a
  }
  %best = te.compute "best" [] max [%j : n] : i32 {
    %a = te.read %x[%j]
    te.yield %a
  }
  return %total, %best : !te.tensor<[], i32>, !te.tensor<[], i32>
}

sched.sequence @init_between for @two_sums {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.merge %i, %j
  // CHECK: tir.block "best_init"
  // CHECK: tir.for %i : n
  // CHECK-NEXT: tir.block "total"
  // CHECK: tir.block "best" reduce [%vj = %i]
}

func.func @reset(%x: !tir.buffer<[n], i32>, %out: !tir.buffer<[], i32>) {
  // ARGS: --dim n=5
  %zero = arith.constant 0 : i32
  tir.for %i : n {
    %a = tir.load %out[]
    tir.store %a, %x[%i]
  }
  tir.for %j : n {
    tir.block "sum" reduce [%k = %j] {
      tir.init {
        tir.store %zero, %out[]
      }
      %old = tir.load %out[]
      %a = tir.load %x[%k]
      %new = arith.addi %old, %a : i32
      tir.store %new, %out[]
    }
  }
  return
}

sched.sequence @init_cannot_pass for @reset {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.merge %i, %j
  // ERROR: the init of "sum" cannot move ahead of %i
  // ERROR-DAG: reads %out[]
  // ERROR-DAG: "sum_init" writes %out[]
}

// RUN: %S/Inputs/cases.sh %s

sched.sequence @outer for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.parallel %i
  // CHECK: tir.for parallel %i : m
}

sched.sequence @inside_a_reduce_loop for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.reorder %k, %j
  sched.parallel %j
  // CHECK: tir.for %k : k
  // CHECK-NEXT: tir.for parallel %j : n
}

sched.sequence @without_blocks for @plain {
  %j = sched.loop "j"
  sched.parallel %j
  // CHECK: tir.for parallel %j : n
}

sched.sequence @private_temporary for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [4]
  sched.compute_at %p, %jo
  sched.parallel %jo
  // CHECK: tir.for parallel %jo
  // CHECK-NEXT: tir.alloc
}

sched.sequence @reduction for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.parallel %k
  // ERROR: cannot make %k `parallel`: two of its iterations may touch one element
  // ERROR: "c" writes %c[%i, %j]
}

sched.sequence @carried for @plain {
  %i = sched.loop "i"
  sched.parallel %i
  // ERROR: cannot make %i `parallel`
  // ERROR-DAG: `tir.load` reads %a[%i - 1, %j]
  // ERROR-DAG: `tir.store` writes %a[%i, %j]
}

sched.sequence @twice for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.parallel %i
  sched.parallel %i
  // ERROR: expected a serial loop, but %i is already `parallel`
}

func.func @shift(%a: !tir.buffer<[n + 1], i32>, %b: !tir.buffer<[n], i32>) {
  // ARGS: --dim n=5
  tir.for %i : n {
    %x = tir.load %b[%i]
    tir.store %x, %a[%i + 1]
  }
  tir.for %j : n {
    %x = tir.load %a[%j]
    tir.store %x, %b[%j]
  }
  return
}

// A later step must not break what an earlier one proved.
sched.sequence @broken_later for @shift {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.parallel %i
  sched.merge %i, %j
  // ERROR: after this step, cannot prove that the iterations of the parallel loop %i are independent
  // ERROR-DAG: writes %a[%i + 1]
  // ERROR-DAG: reads %a[%i]
}

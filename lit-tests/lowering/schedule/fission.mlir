// RUN: %S/Inputs/cases.sh %s

sched.sequence @undoes_a_merge for @fork {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.merge %i, %j
  %p = sched.block "p"
  %second = sched.fission %i after %p
  // CHECK: tir.for %i : n
  // CHECK-NEXT: tir.block "p"
  // CHECK: tir.for %second : n
  // CHECK-NEXT: tir.block "copy" [%vj = %second]
}

sched.sequence @off_an_init for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %init = sched.decompose_reduction %c
  %rest = sched.fission %j after %init
  sched.reorder %k, %rest
  // CHECK: tir.for %j : n
  // CHECK-NEXT: tir.block "c_init"
  // CHECK: tir.for %k : k
  // CHECK-NEXT: tir.for %rest : n
}

func.func @relay(%a: !tir.buffer<[n, 2], i32>, %b: !tir.buffer<[n + 1, 2], i32>) {
  // ARGS: --dim n=5
  tir.for %i : n {
    tir.for %j : 2 {
      %x = tir.load %b[%i, %j]
      tir.store %x, %a[%i, %j]
    }
    tir.for %l : 2 {
      %y = tir.load %a[%i, %l]
      tir.store %y, %b[%i + 1, %l]
    }
  }
  return
}

sched.sequence @carried_backwards for @relay {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %second = sched.fission %i after %j
  // ERROR: fission may swap two accesses to one element
  // ERROR-DAG: `tir.load` reads %b[%i, %j]
  // ERROR-DAG: `tir.store` writes %b[%i + 1, %l]
}

sched.sequence @nothing_after for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %second = sched.fission %i after %c
  // ERROR: expected "c" inside %i, with something after it
}

sched.sequence @shared_temporary for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_at %p, %j
  %second = sched.fission %j after %p
  // ERROR: both parts of the loop use %p
}

// RUN: %S/Inputs/cases.sh %s

sched.sequence @in_place for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.reorder %k, %j
  %init = sched.decompose_reduction %c
  // CHECK: tir.for %i : m
  // CHECK-NEXT: tir.for %j : n
  // CHECK-NEXT: tir.block "c_init"
  // CHECK: tir.for %k : k
  // CHECK-NOT: tir.init
}

sched.sequence @further_out for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  %jo, %ji = sched.split %j by [4]
  %init = sched.decompose_reduction %c before %i
  // CHECK: tir.block "c_init" [%vi = %i, %vj = %jo * 4 + %ji] where [%jo * 4 + %ji < n]
  // CHECK: tir.for %i : m
}

sched.sequence @no_init for @horner {
  %h = sched.block "h"
  %init = sched.decompose_reduction %h
  // ERROR: "h" has no init
}

sched.sequence @inside_the_reduction for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.reorder %k, %j
  %init = sched.decompose_reduction %c before %j
  // ERROR: expected a loop around "c" that is not inside one of its reduce loops
}

func.func @shifted(%x: !tir.buffer<[n, 3], i32>, %out: !tir.buffer<[n + 1], i32>) {
  // ARGS: --dim n=4
  tir.for %i : n {
    tir.for %k : 3 {
      tir.block "s" ordered [%vi = %i] {
        %a = tir.load %x[%vi, %k]
        tir.store %a, %out[%vi + 1]
      }
    }
    tir.for %l : 3 {
      tir.block "t" [%vi = %i] reduce [%vl = %l] {
        tir.init {
          %zero = arith.constant 0 : i32
          tir.store %zero, %out[%vi]
        }
        %old = tir.load %out[%vi]
        %a = tir.load %x[%vi, %vl]
        %new = arith.addi %old, %a : i32
        tir.store %new, %out[%vi]
      }
    }
  }
  return
}

sched.sequence @past_a_write for @shifted {
  %t = sched.block "t"
  %i, %l = sched.loops %t
  %init = sched.decompose_reduction %t before %i
  // ERROR: the init would move ahead of an access to the same element
  // ERROR-DAG: "s" writes %out[%i + 1]
  // ERROR-DAG: "t" writes %out[%i]
}

// RUN: %S/Inputs/cases.sh %s

sched.sequence @stencil for @blur {
  %p = sched.block "p"
  sched.compute_inline %p
  // CHECK-NOT: tir.alloc
  // CHECK: tir.block "c"
  // CHECK-NEXT: tir.load %x[%vj]
  // CHECK-NEXT: arith.muli
  // CHECK-NEXT: tir.load %x[%vj + 2]
}

sched.sequence @two_readers for @fork {
  %p = sched.block "p"
  sched.compute_inline %p
  // CHECK-NOT: tir.alloc
  // CHECK: tir.block "mirror"
  // CHECK-NEXT: tir.load %x[
}

sched.sequence @a_reduction for @row_sums {
  %s = sched.block "s"
  sched.compute_inline %s
  // ERROR: expected only spatial axes, but "s" is a reduction or a scan
}

sched.sequence @a_result for @blur {
  %c = sched.block "c"
  sched.compute_inline %c
  // ERROR: expected a temporary, but %c is not one
}

sched.sequence @input_changes for @in_place {
  %save = sched.block "save"
  sched.compute_inline %save
  // ERROR: an input of "save" may change before it would be read
  // ERROR-DAG: "save" reads %a[
  // ERROR-DAG: "square" writes %a[%j]
}

sched.sequence @gone for @blur {
  %p = sched.block "p"
  sched.compute_inline %p
  %i = sched.loops %p
  // ERROR: %p no longer exists: `sched.compute_inline` consumed it
}

sched.sequence @loop_variable for @awkward {
  %b = sched.block "direct"
  sched.compute_inline %b
  // ERROR: the body of "direct" uses a loop variable directly
}

sched.sequence @kept_between_runs for @repeated {
  %p = sched.block "p"
  sched.compute_inline %p
  // ERROR: %t outlives the loop that "p" is in
}

func.func @read_early(%out: !tir.buffer<[1], i32>, %flag: i1) {
  // ARGS: --input [5] --input 0
  %t = tir.alloc : !tir.buffer<[], i32>
  tir.if %flag {
    %x = tir.load %t[]
    tir.store %x, %out[0]
  }
  tir.block "p" {
    %x = tir.load %out[0]
    tir.store %x, %t[]
  }
  return
}

sched.sequence @read_before_written for @read_early {
  %p = sched.block "p"
  sched.compute_inline %p
  // ERROR: expected every read of %t to follow "p"
}

func.func @stored_twice(%a: !tir.buffer<[3], i32>, %o: !tir.buffer<[3], i32>) {
  // ARGS: --input [1,2,3]
  // RESULT: = [1, 4, 9]
  %t = tir.alloc : !tir.buffer<[3], i32>
  tir.for %i : 3 {
    tir.block "p" [%v = %i] {
      %x = tir.load %a[%v]
      tir.store %x, %t[%v]
      %y = arith.muli %x, %x : i32
      tir.store %y, %t[%v]
    }
  }
  tir.for %j : 3 {
    %x = tir.load %t[%j]
    tir.store %x, %o[%j]
  }
  return
}

sched.sequence @the_last_store_counts for @stored_twice {
  %p = sched.block "p"
  sched.compute_inline %p
}

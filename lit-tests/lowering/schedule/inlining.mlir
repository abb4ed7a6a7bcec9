// RUN: %S/Inputs/cases.sh %s

// Inlining keeps casts, rounding and visible outputs, and handles whole chains.

func.func @gated(%a: !te.tensor<[1, 2], i32>, %b: !te.tensor<[2, 1], i32>) -> !te.tensor<[1, 1], i32> {
  // ARGS: --input [[1,2]] --input [[3],[4]]
  // RESULT: = [ [44] ]
  %one = arith.constant 1 : i32
  %m = te.compute "m" [%i : 1, %j : 1] sum [%k : 2] : i32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %p = arith.muli %x, %y : i32
    te.yield %p
  }
  %d = te.compute "d" [%i : 1, %j : 1] : i32 {
    te.yield %one
  }
  %e = te.compute "e" [%i : 1, %j : 1] : i32 {
    %x = te.read %d[%i, %j]
    %next = arith.addi %x, %one : i32
    te.yield %next
  }
  %c = te.compute "c" [%i : 1, %j : 1] : i32 {
    %two = arith.constant 2 : i32
    %x = te.read %e[%i, %j]
    %twice = arith.muli %two, %x : i32
    te.yield %twice
  }
  %out = te.compute "out" [%i : 1, %j : 1] : i32 {
    %x = te.read %m[%i, %j]
    %y = te.read %c[%i, %j]
    %p = arith.muli %x, %y : i32
    te.yield %p
  }
  return %out : !te.tensor<[1, 1], i32>
}

sched.sequence @step_by_step for @gated {
  %d = sched.block "d"
  %e = sched.block "e"
  %c = sched.block "c"
  %m = sched.block "m"
  %out = sched.block "out"
  sched.compute_inline %d
  sched.compute_inline %e
  sched.compute_inline %c
  %back = sched.cache_write %m
  sched.reverse_compute_inline %out
  // CHECK: tir.block "m"
  // CHECK-NOT: tir.block
  // CHECK: tir.block "m_local"
  // CHECK-NOT: tir.block
}

sched.sequence @in_one_step for @gated {
  %m = sched.block "m"
  %back = sched.cache_write %m
  %all = sched.inline_consumers %back
  // CHECK: tir.block "m"
  // CHECK-NOT: tir.block
  // CHECK: tir.block "m_local"
  // CHECK-NOT: tir.block
}

sched.sequence @the_output for @gated {
  %out = sched.block "out"
  sched.compute_inline %out
  // ERROR: expected a temporary, but %out is not one
  // ERROR: %out is a parameter or a result of the function
}

func.func @wraps(%x: !te.tensor<[1], i32>) -> !te.tensor<[1], i32> {
  // ARGS: --input [200]
  // RESULT: = [22]
  %t = te.compute "t" [%i : 1] : ui8 {
    %hundred = arith.constant 100 : i32
    %a = te.read %x[%i]
    %sum = arith.addi %a, %hundred : i32
    %byte = arith.trunci %sum : i32 to i8
    te.yield %byte
  }
  %out = te.compute "out" [%i : 1] : i32 {
    %two = arith.constant 2 : i32
    %byte = te.read %t[%i]
    %wide = arith.extui %byte : i8 to i32
    %half = arith.divsi %wide, %two : i32
    te.yield %half
  }
  return %out : !te.tensor<[1], i32>
}

sched.sequence @cast_inlined for @wraps {
  %t = sched.block "t"
  sched.compute_inline %t
}

sched.sequence @cast_folded_into for @wraps {
  %out = sched.block "out"
  sched.reverse_compute_inline %out
}

func.func @rounds(%x: !te.tensor<[1], f16>) -> !te.tensor<[1], f16> {
  // ARGS: --input [2048]
  // RESULT: = [2048]
  %one = arith.constant 1.0 : f16
  %t = te.compute "t" [%i : 1] : f16 {
    %a = te.read %x[%i]
    %sum = arith.addf %a, %one : f16
    te.yield %sum
  }
  %out = te.compute "out" [%i : 1] : f16 {
    %a = te.read %t[%i]
    %sum = arith.addf %a, %one : f16
    te.yield %sum
  }
  return %out : !te.tensor<[1], f16>
}

sched.sequence @rounding_inlined for @rounds {
  %t = sched.block "t"
  sched.compute_inline %t
}

sched.sequence @rounding_folded_into for @rounds {
  %out = sched.block "out"
  sched.reverse_compute_inline %out
}

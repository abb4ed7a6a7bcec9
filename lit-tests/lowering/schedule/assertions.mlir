// RUN: %S/Inputs/cases.sh %s

// A schedule adds no failure, loses none, and runs no access ahead of the check that makes it safe.

func.func @nonzero(%a: !tir.buffer<[3], i32>, %o: !tir.buffer<[3], i32>) {
  // ARGS: --input [1,2,3]
  // RESULT: = [0, 1, 2]
  %t = tir.alloc : !tir.buffer<[3], i32>
  %z = arith.constant 0 : i32
  tir.for %i : 3 {
    tir.block "p" [%v = %i] {
      %x = tir.load %a[%v]
      %ok = arith.cmpi ne, %x, %z : i32
      tir.assert %ok, "zero"
      tir.store %x, %t[%v]
    }
  }
  tir.for %j : 3 {
    %x = tir.load %t[%j - 1] if [%j >= 1] else %z
    tir.store %x, %o[%j]
  }
  return
}

sched.sequence @inlined for @nonzero {
  %p = sched.block "p"
  sched.compute_inline %p
  // ERROR: "p" holds an assertion
}

sched.sequence @padded for @nonzero {
  %p = sched.block "p"
  sched.pad %p to [4]
  // ERROR: "p" holds an assertion
}

sched.sequence @in_range_anyway for @nonzero {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.merge %i, %j
}

func.func @checked_sum(%a: !tir.buffer<[3], i32>, %o: !tir.buffer<[], i32>) {
  // ARGS: --input [1,2,3]
  // RESULT: i32 = 6
  %z = arith.constant 0 : i32
  tir.for %i : 3 {
    tir.block "p" [] reduce [%v = %i] {
      tir.init { tir.store %z, %o[] }
      %x = tir.load %a[%v]
      %ok = arith.cmpi ne, %x, %z : i32
      tir.assert %ok, "zero"
      tir.prefetch %a[%v + 1]
      %old = tir.load %o[]
      %n = arith.addi %old, %x : i32
      tir.store %n, %o[]
    }
  }
  return
}

sched.sequence @partial_sums for @checked_sum {
  %i = sched.loop "i"
  %partial = sched.rfactor %i
  // CHECK: tir.block "p_partial"
  // CHECK: tir.assert
  // CHECK: tir.block "p"
  // CHECK-NOT: tir.assert
  // CHECK: return
}

func.func private @check_first(%idx: !tir.buffer<[3], index>, %a: !tir.buffer<[3], i32>, %o: !tir.buffer<[3], i32>) {
  tir.for %i : 3 {
    %x = tir.load %idx[%i]
    %ok = tir.holds [%x >= 0, %x < 3]
    tir.assert %ok, "bad index"
  }
  tir.for %j : 3 {
    %x = tir.load %idx[2 - %j]
    %y = tir.load %a[%x]
    tir.store %y, %o[%j]
  }
  return
}

sched.sequence @merged for @check_first {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.merge %i, %j
  // ERROR: an access would run ahead of `tir.assert`
  // ERROR: reads %a[%x]
}

func.func @check_each(%idx: !tir.buffer<[3], index>, %a: !tir.buffer<[3], i32>, %o: !tir.buffer<[3], i32>) {
  // ARGS: --input [2,0,1] --input [4,5,6]
  // RESULT: = [6, 4, 5]
  tir.for %j : 3 {
    tir.block "g" [%v = %j] {
      %x = tir.load %idx[%v]
      %ok = tir.holds [%x >= 0, %x < 3]
      tir.assert %ok, "bad index"
      %y = tir.load %a[%x]
      tir.store %y, %o[%v]
    }
  }
  return
}

sched.sequence @packed for @check_each {
  %g = sched.block "g"
  %copy = sched.pack %g, "a"
  // CHECK: tir.load %a[%x] if [
  // CHECK: tir.assert
}

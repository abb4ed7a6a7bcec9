// A block's claim is checked over the loops that it has to itself. Fission gives it more of them.
// RUN: terrace-opt %s --target llvm --apply-schedule=parted --check-each | terrace-opt | FileCheck %s
// RUN: not terrace-opt %s --target llvm --apply-schedule=moved 2>&1 | FileCheck %s --check-prefix=MOVED

func.func @f(%a: !tir.buffer<[4], i32>, %b: !tir.buffer<[5], i32>, %c: !tir.buffer<[4], i32>) {
  tir.for %p : 4 {
    tir.block "fill" [%vp = %p] {
      %x = tir.load %c[%vp]
      tir.store %x, %a[%vp]
    }
  }
  tir.for %i : 4 {
    // CHECK: tir.block "sums" ordered [%vi = 3 - %i] {
    tir.block "sums" [%vi = 3 - %i] {
      %x = tir.load %a[%vi]
      %after = tir.load %b[%vi + 1]
      %sum = arith.addi %x, %after : i32
      tir.store %sum, %b[%vi]
    }
    %zero = arith.constant 0 : i32
    tir.store %zero, %c[%i]
  }
  return
}

sched.sequence @parted for @f {
  %sums = sched.block "sums"
  %i = sched.loops %sums
  %rest = sched.fission %i after %sums
}

sched.sequence @moved for @f {
  %sums = sched.block "sums"
  %i = sched.loops %sums
  %rest = sched.fission %i after %sums
  %p = sched.loop "p"
  // MOVED: error: cannot give "sums" new loops: its instances may depend on one another
  sched.reverse_compute_at %sums, %p
}

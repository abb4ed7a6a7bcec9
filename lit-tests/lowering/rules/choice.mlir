// Which schedule a function gets.

// RUN: split-file %s %t
// DEFINE: %{apply} = terrace-opt %t/program.mlir --apply-schedule
// RUN: %{apply}=default --target llvm:cortex-a76 | FileCheck %s --check-prefix=BOARD
// RUN: %{apply}=default --target llvm | FileCheck %s --check-prefix=HOST
// RUN: %{apply}=board --target llvm | FileCheck %s --check-prefix=BOARD
// RUN: %{apply}=auto --target llvm:x86-64-v3 | FileCheck %s --check-prefix=AUTO
// RUN: %{apply}=none --target llvm | FileCheck %s --check-prefix=NONE --implicit-check-not=sched.
// BOARD: tir.for unroll %i : 64
// HOST: tir.for parallel %i : 64
// AUTO: tir.for vector %ii : 8
// NONE: tir.for %i : 64

// Loops that carry a schedule are left as they are.
// RUN: %{apply}=board | terrace-opt --target llvm --apply-schedule=auto | FileCheck %s --check-prefix=BOARD

// RUN: not %{apply}=bord 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: there is no schedule @bord: expected one of auto, none, gpu, board, host
// RUN: not %{apply}=auto 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: an automatic schedule needs a target
// RUN: terrace-opt %t/misspelt.mlir --apply-schedule=default --verify-diagnostics

//--- program.mlir
func.func @negate(%x: !te.tensor<[64], f32>) -> !te.tensor<[64], f32> {
  %y = te.compute "y" [%i : 64] : f32 {
    %v = te.read %x[%i]
    %n = arith.negf %v : f32
    te.yield %n
  }
  return %y : !te.tensor<[64], f32>
}

sched.sequence @gpu for @negate target "cuda" {
  %i = sched.loop "i"
  sched.bind %i to thread_x
}

sched.sequence @board for @negate target "llvm:cortex-a76" {
  %i = sched.loop "i"
  sched.unroll %i
}

sched.sequence @host for @negate target "llvm" {
  %i = sched.loop "i"
  sched.parallel %i
}

//--- misspelt.mlir
func.func @f() {
  return
}

// expected-error @below {{expected one of interp, llvm, c, opencl, cuda, hls as the target, found "lvm"}}
sched.sequence @s for @f target "lvm" {
}

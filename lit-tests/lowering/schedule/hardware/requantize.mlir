// RUN: %every-target %s --schedule coarse --input '[-1.3, 9.0, 0.5]' --check | FileCheck %s
// RUN: terrace-opt %s --target llvm --apply-schedule=coarse --check-each | FileCheck %s --check-prefix IR
// RUN: %every-target %s --schedule whole --input '[-1.3, 9.0, 0.5]' --check | FileCheck %s --check-prefix WHOLE
// RUN: not terrace-opt %s --target llvm --apply-schedule=late 2>&1 | FileCheck %s --check-prefix LATE
// RUN: not terrace-opt %s --target llvm --apply-schedule=no_number 2>&1 | FileCheck %s --check-prefix NUMBER

func.func @double(%x: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
  %t = te.compute "t" [%i : n] : f32 {
    %a = te.read %x[%i]
    te.yield %a
  }
  %y = te.compute "y" [%j : n] : f32 {
    %a = te.read %t[%j]
    %b = arith.addf %a, %a : f32
    te.yield %b
  }
  return %y : !te.tensor<[n], f32>
}

// CHECK: [-2.625, 15.875, 1
// CHECK: check passed
// IR: !hls.stream<!hls.fixed<8, 4, overflow = saturate>>
sched.sequence @coarse for @double target "hls" {
  %t = sched.block "t"
  sched.requantize %t, "t" to !hls.fixed<8, 4, overflow = saturate>
  sched.stream %t, "t"
}

// WHOLE: [-2{{(.0)?}}, 14{{(.0)?}}, 0
sched.sequence @whole for @double target "hls" {
  %t = sched.block "t"
  sched.requantize %t, "t" to i4
}

// LATE: expected `sched.requantize` before every step that rearranges the function
sched.sequence @late for @double target "hls" {
  %t = sched.block "t"
  %i = sched.loops %t
  %io, %ii = sched.split %i by [4]
  sched.requantize %t, "t" to f16
}

// NUMBER: expected a float, fixed point or an integer of 1 to 4096 bits, found index
sched.sequence @no_number for @double target "hls" {
  %t = sched.block "t"
  sched.requantize %t, "t" to index
}

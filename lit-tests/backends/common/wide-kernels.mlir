// Wide integers in the threads of a device, with values from the host.
// RUN: env TARGETS=opencl %every-target %s
// RUN: sed s/i600/i100/g %s > %t.mlir
// RUN: env TARGETS=opencl %every-target %t.mlir
// RUN: terrace-compile %s --target cuda:sm_90a --emit asm | FileCheck %s
// CHECK: .entry

func.func @threads(%by: i600, %a: !tir.buffer<[32], ui600>, %floats: !tir.buffer<[32], f32>) {
  %square = arith.muli %by, %by : i600
  %three = arith.constant 3 : i600
  simt.launch "k" blocks [%bx : 1, %by_ : 1, %bz : 1] threads [%tx : 32, %ty : 1, %tz : 1] {
    %own = tir.load %a[%tx]
    %product = arith.muli %own, %square : i600
    %lane = arith.index_cast %tx : index to i600
    %amount = arith.muli %lane, %three : i600
    %divisor = arith.shrui %by, %amount : i600
    %rest = arith.remsi %product, %divisor : i600
    tir.store %rest, %a[%tx]
    %float = arith.sitofp %lane : i600 to f32
    tir.store %float, %floats[%tx]
  }
  return
}

// DEFINE: %{run} = %every-target %s --entry

// RUN: %{run} increment --output %t.npy --input '[0x80000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000]' --input 0
// RUN: head -c 100 %t.npy | FileCheck %s --check-prefix LIMBS
// LIMBS: '<u8'{{.*}}(1, 8
// RUN: %{run} increment --input %t.npy --input 0 | FileCheck %s --check-prefix TOP
// TOP: ui512[1] = [6703903964971298549787012499102923063739682910296196688861780721860882015036773488400937149083451713845015929093243025426876941405973284973216824503042048]
// RUN: %{run} increment --input '[0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff]' --input 1 | FileCheck %s --check-prefix CARRY
// CARRY: ui512[1] = [0]
func.func @increment(%x: !te.tensor<[n], ui512>, %by: i512) -> !te.tensor<[n], ui512> {
  %y = te.compute "y" [%i : n] : ui512 {
    %a = te.read %x[%i]
    %b = arith.addi %a, %by : i512
    te.yield %b
  }
  return %y : !te.tensor<[n], ui512>
}

// RUN: %{run} narrow --input 15 | FileCheck %s --check-prefix NARROW
// NARROW: i5 = -16
func.func @narrow(%x: i5) -> i5 {
  %one = arith.constant 1 : i5
  %y = arith.addi %x, %one : i5
  return %y : i5
}

// RUN: %{run} low_bits --input 0x18000 | FileCheck %s --check-prefix LOW
// LOW: i32 = 32768
func.func @low_bits(%x: !te.tensor<[], ui26>) -> i32 {
  %a = te.read %x[]
  %low = arith.trunci %a : i26 to i16
  %wide = arith.extui %low : i16 to i32
  return %wide : i32
}

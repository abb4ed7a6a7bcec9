// DEFINE: %{run} = %every-target %s --entry

// RUN: %{run} floored --input -7 --input 2 | FileCheck %s --check-prefix FLOOR -DQ=-4 -DR=1
// RUN: %{run} floored --input 7 --input -2 | FileCheck %s --check-prefix FLOOR -DQ=-4 -DR=-1
// RUN: %{run} floored --input -2147483648 --input 3 | FileCheck %s --check-prefix FLOOR -DQ=-715827883 -DR=1
// RUN: %{run} floored --input 7 --input 0 | FileCheck %s --check-prefix FLOOR -DQ=0 -DR=7
// FLOOR: result 0: i32 = [[Q]]{{$}}
// FLOOR: result 1: index = [[Q]]{{$}}
// FLOOR: result 2: index = [[R]]{{$}}
func.func @floored(%a: i32, %b: i32) -> (i32, index, index) {
  %x = arith.index_cast %a : i32 to index
  %y = arith.index_cast %b : i32 to index
  %narrow = arith.floordivsi %a, %b : i32
  %quotient = tir.index %x floordiv %y
  %remainder = tir.index %x mod %y
  return %narrow, %quotient, %remainder : i32, index, index
}

// RUN: %{run} truncated --input 1 --input -1 | FileCheck %s --check-prefix TRUNCATED
// TRUNCATED: i32 = 0
func.func @truncated(%x: i32, %y: i32) -> i32 {
  %four = arith.constant 4 : i32
  %scaled = arith.muli %x, %four : i32
  %sum = arith.addi %scaled, %y : i32
  %quotient = arith.divsi %sum, %four : i32
  return %quotient : i32
}

// RUN: %{run} rotated | FileCheck %s --check-prefix ROTATED
// ROTATED: = [2, 3, 0, 1]
func.func @rotated(%out: !tir.buffer<[4], index>) {
  tir.for vector %lane : 4 {
    %value = tir.index (%lane + 2) mod 4
    tir.store %value, %out[%lane]
  }
  return
}

// RUN: %{run} wrapped --input 100 | FileCheck %s --check-prefix WRAPPED
// WRAPPED: i8 = -28
func.func @wrapped(%x: i8) -> i8 {
  %two = arith.constant 2 : i8
  %doubled = arith.muli %x, %two : i8
  %halved = arith.divsi %doubled, %two : i8
  return %halved : i8
}

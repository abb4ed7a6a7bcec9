// Lanes that are a few elements apart reach the first and the last element, and nothing beyond them.
// RUN: %every-target %s --input '[0,1,2,3,4,5,6,7,8,9,10,11,12]' --bounds-checks | FileCheck %s
// RUN: terrace-compile %s --target llvm:x86-64-v3 | not grep masked.gather
// CHECK: [ [0, 2, 4, 6, 8, 10, 12], [0, 3, 6, 9, 12, -1, -1], [-1, 0, 4, 8, 12, -1, -1] ]
func.func @picks(%x: !tir.buffer<[13], i32>, %out: !tir.buffer<[3, 7], i32>) {
  %none = arith.constant -1 : i32
  tir.for vector %i : 7 {
    %second = tir.load %x[%i * 2]
    tir.store %second, %out[0, %i]
    %third = tir.load %x[%i * 3] if [%i < 5] else %none
    tir.store %third, %out[1, %i]
    %fourth = tir.load %x[%i * 4 - 4] if [%i >= 1, %i < 5] else %none
    tir.store %fourth, %out[2, %i]
  }
  return
}

// RUN: terrace-opt %s --simplify-indices | FileCheck %s
// RUN: %each-step %s --entry decided --input '[[1,2,3,4],[5,6,7,8]]' > %t
// RUN: %each-step %s --entry negative >> %t
// RUN: %each-step %s --entry with_init --input '[5]' >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t

// CHECK-LABEL: func.func @decided(
// CHECK-NEXT:    %zero = arith.constant
// CHECK-NEXT:    tir.for %i : n {
// CHECK-NEXT:      tir.for %j : 4 {
// CHECK-NEXT:        %a = tir.load %x[%i, %j]{{$}}
// CHECK-NEXT:        %sum = arith.addi %a, %zero
// CHECK-NEXT:        tir.if [%j >= 2] {
// CHECK-NEXT:          tir.store %sum, %y[%i * 4 + %j]
// CHECK-NEXT:        }
// CHECK-NEXT:      }
// CHECK-NEXT:    }
// CHECK-NEXT:    return
// RESULT: i32[8] = [0, 0, 3, 4, 0, 0, 7, 8]
func.func @decided(%x: !tir.buffer<[n, 4], i32>, %y: !tir.buffer<[n * 4], i32>) {
  %zero = arith.constant 0 : i32
  tir.for %i : n {
    tir.for %once : 3 to 4 {
      tir.for %j : min(4, n * 4) {
        %a = tir.load %x[(%i * 4 + %j) floordiv 4, %j mod 4] if [%j < 4] else %zero
        %b = tir.load %x[%i, %j + 4] if [%j + 4 < 4] else %zero
        %sum = arith.addi %a, %b : i32
        tir.if [%i < n] {
          tir.if [%j >= 1, %j >= 2] {
            tir.store %sum, %y[%i * 4 + %j + %once - 3]
          }
        } else {
          tir.store %zero, %y[0]
        }
        tir.for %never : %j - 4 {
          tir.store %zero, %y[%never]
        }
      }
    }
  }
  return
}

// Quotients floor, so what holds from 0 on does not hold below it.
// CHECK-LABEL: func.func @negative(
// CHECK:         tir.index %i floordiv 2
// CHECK:         tir.index %i mod 2
// RESULT-NEXT: index[4] = [-1, -1, 0, 0]
// RESULT-NEXT: index[4] = [0, 1, 0, 1]
func.func @negative(%quotients: !tir.buffer<[4], index>, %remainders: !tir.buffer<[4], index>) {
  tir.for %i : -2 to 2 {
    %quotient = tir.index %i floordiv 2
    %remainder = tir.index %i mod 2
    tir.store %quotient, %quotients[%i + 2]
    tir.store %remainder, %remainders[%i + 2]
  }
  return
}

// The loops around an init stay, although one runs once and the other never.
// CHECK-LABEL: func.func @with_init(
// CHECK-NEXT:    tir.for %i : 1 {
// CHECK-NEXT:      tir.for %k : 0 {
// CHECK-NEXT:        tir.block "sum" [%vi = %i mod 4] reduce [%vk = %k] {
// RESULT-NEXT: i32[1] = [7]
func.func @with_init(%y: !tir.buffer<[1], i32>) {
  tir.for %i : 1 {
    tir.for %k : 0 {
      tir.block "sum" [%vi = %i mod 4] reduce [%vk = %k] {
        tir.init {
          %start = arith.constant 7 : i32
          tir.store %start, %y[%vi]
        }
      }
    }
  }
  return
}

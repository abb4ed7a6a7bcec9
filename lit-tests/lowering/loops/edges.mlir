// RUN: terrace-opt %s --version-edges | FileCheck %s
// RUN: terrace-opt %s --version-edges=max-ops=2 | FileCheck %s --check-prefix=SMALL
// RUN: %each-step %s --entry window --input '[1,2,3,4]' > %t
// RUN: %each-step %s --entry window --input '[1,2,3,4,5,6,7,8,9,10]' >> %t
// RUN: %each-step %s --entry tile --dim m=3,n=5 >> %t
// RUN: %each-step %s --entry no_edge --dim n=1 >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t

// SMALL-NOT: } else {

// The interpreter would report a load of index -1 or n.
// CHECK-LABEL: func.func @window(
// CHECK:         tir.if [%o * 4 >= 1, %o * 4 < n - 4] {
// CHECK-NEXT:      tir.for vector %i : 4 {
// CHECK-NEXT:        tir.for unroll %k : 3 {
// CHECK-NEXT:          %a = tir.load %x[%o * 4 + %i + %k - 1]{{$}}
// CHECK:         } else {
// CHECK-NEXT:      tir.for vector %i : 4 {
// CHECK-NEXT:        tir.if [%o * 4 + %i < n] {
// CHECK:               tir.load {{.*}} else %zero
// RESULT:      i32[4] = [3, 6, 9, 7]
// RESULT-NEXT: i32[10] = [3, 6, 9, 12, 15, 18, 21, 24, 27, 19]
func.func @window(%x: !tir.buffer<[n], i32>, %y: !tir.buffer<[n], i32>) {
  %zero = arith.constant 0 : i32
  tir.for %o : (n + 3) floordiv 4 {
    tir.for vector %i : 4 {
      tir.if [%o * 4 + %i < n] {
        tir.for unroll %k : 3 {
          %a = tir.load %x[%o * 4 + %i + %k - 1] if [%o * 4 + %i + %k >= 1, %o * 4 + %i + %k <= n] else %zero
          %old = tir.load %y[%o * 4 + %i]
          %new = arith.addi %old, %a : i32
          tir.store %new, %y[%o * 4 + %i]
        }
      }
    }
  }
  return
}

// One test serves the whole tile, and stands outside the loop that repeats it.
// CHECK-LABEL: func.func @tile(
// CHECK:         tir.if [%io * 2 < m - 1, %jo * 4 < n - 3] {
// CHECK-NEXT:      tir.for %k : 3 {
// CHECK-NOT:         tir.if
// CHECK:         } else {
// CHECK-NEXT:      tir.for %k : 3 {
// CHECK-NOT:     } else {
// RESULT-NEXT: index[3, 5] = [ [3, 3, 3, 3, 3], [3, 3, 3, 3, 3], [3, 3, 3, 3, 3] ]
func.func @tile(%y: !tir.buffer<[m, n], index> {tir.result}) {
  tir.for %io : (m + 1) floordiv 2 {
    tir.for %jo : (n + 3) floordiv 4 {
      tir.for %k : 3 {
        %next = tir.index %k + 1
        tir.for unroll %i : 2 {
          tir.for vector %j : 4 {
            tir.if [%io * 2 + %i < m, %jo * 4 + %j < n] {
              tir.store %next, %y[%io * 2 + %i, %jo * 4 + %j]
            }
          }
        }
      }
    }
  }
  return
}

// A guard that never holds throughout, or that is the same throughout, gets no second version.
// CHECK-LABEL: func.func @no_edge(
// CHECK-NEXT:    tir.for vector %i : 4 {
// CHECK-NOT:     } else {
// RESULT-NEXT: index[2, 4] = [ [0, 1, 2, 0], [0, 0, 0, 0] ]
func.func @no_edge(%x: !tir.buffer<[n], i8>, %y: !tir.buffer<[2, 4], index> {tir.result}) {
  tir.for vector %i : 4 {
    %zero = arith.constant 0 : index
    tir.store %zero, %y[0, %i]
    tir.store %zero, %y[1, %i]
    tir.if [%i < 3] {
      tir.store %i, %y[0, %i]
    }
    tir.if [n > 8] {
      tir.store %i, %y[1, %i]
    }
  }
  return
}

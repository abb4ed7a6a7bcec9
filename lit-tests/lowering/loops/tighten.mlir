// RUN: terrace-opt %s --tighten-loops | FileCheck %s
// RUN: %each-step %s --entry bounds --dim n=9 > %t
// RUN: %each-step %s --entry through_a_tile --dim n=5 >> %t
// RUN: %each-step %s --entry kept --dim n=2 >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t

// CHECK-LABEL: func.func @bounds(
// CHECK-NEXT:    tir.if [n >= 3] {
// CHECK-NEXT:      tir.for parallel %i : 2 to min((n - 1) floordiv 2 + 1, 16) {
// CHECK-NEXT:        tir.store %i, %y[%i * 2]
// CHECK:         tir.for %i : max(n - 4, 0) to min(n - 3, 16) {
// CHECK-NEXT:      tir.store %i, %y[%i]
// RESULT: index[9] = [0, 0, 0, 0, 2, 5, 3, 0, 4]
func.func @bounds(%y: !tir.buffer<[n], index>) {
  tir.for parallel %i : 16 {
    tir.if [%i * 3 >= 4, n >= 3] {
      tir.if [%i * 2 < n] {
        tir.store %i, %y[%i * 2]
      }
    }
  }
  tir.for %i : 16 {
    tir.if [%i == n - 4] {
      tir.store %i, %y[%i]
    }
  }
  return
}

// The vector loop keeps its own guard, which also tells the outer loop when to stop.
// CHECK-LABEL: func.func @through_a_tile(
// CHECK-NEXT:    tir.for %o : min((n - 1) floordiv 4 + 1, 64) {
// CHECK-NEXT:      tir.if [%o != 7] {
// CHECK-NEXT:        tir.for vector %i : 4 {
// CHECK-NEXT:          tir.if [%o * 4 + %i < n] {
// RESULT-NEXT: index[5] = [0, 1, 2, 3, 0]
func.func @through_a_tile(%y: !tir.buffer<[n], index>) {
  tir.for %o : 64 {
    tir.for vector %i : 4 {
      tir.if [%o * 4 + %i < n, %o != 7] {
        tir.store %i, %y[%o * 4 + %i]
      }
    }
  }
  return
}

// No bound comes from a guard that leaves out a store, has an `else`, or differs between lanes.
// CHECK-LABEL: func.func @kept(
// CHECK-NEXT:    tir.for %i : 4 {
// CHECK:         tir.for %i : 4 {
// CHECK:         tir.for vector %j : 4 {
// CHECK-NEXT:      tir.for %k : min(n, 4) {
// CHECK-NEXT:        tir.if [%j + %k < n] {
// RESULT-NEXT: index[2] = [0, 1]
// RESULT-NEXT: index[3, 4] = [ [0, 1, 2, 3], [0, 0, 2, 3], [1, 0, 0, 0] ]
func.func @kept(%y: !tir.buffer<[n], index>, %z: !tir.buffer<[3, 4], index>) {
  tir.for %i : 4 {
    tir.if [%i < n] {
      tir.store %i, %y[%i]
    }
    tir.store %i, %z[0, %i]
  }
  tir.for %i : 4 {
    tir.if [%i < n] {
      tir.store %i, %y[%i]
    } else {
      tir.store %i, %z[1, %i]
    }
  }
  tir.for vector %j : 4 {
    tir.for %k : min(n, 4) {
      tir.if [%j + %k < n] {
        tir.store %k, %z[2, %j]
      }
    }
  }
  return
}

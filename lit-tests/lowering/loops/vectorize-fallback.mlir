// RUN: terrace-opt %s --vectorize-loops --verify-diagnostics | FileCheck %s
// RUN: %each-step %s --entry obstacles | FileCheck %s --check-prefix=RESULT

func.func private @twice(%x: index) -> index attributes {no_inline} {
  %y = arith.addi %x, %x : index
  return %y : index
}

// CHECK-LABEL: func.func @obstacles(
// CHECK:         tir.for %i : 3 {
// CHECK:         tir.for %i : 3 {
// CHECK:         tir.for %i : 2 {
// CHECK:           tir.vstore
// RESULT: index[4, 3] = [ [0, 2, 4], [0, 0, 1], [0, 1, 2], [0, 1, 2] ]
func.func @obstacles(%y: !tir.buffer<[4, 3], index>) {
  %zero = arith.constant 0 : index
  // expected-warning @+1 {{the vector loop %i runs serially}}
  tir.for vector %i : 3 assume_independent {
    // expected-note @+1 {{`func.call` has no vector form}}
    %a = func.call @twice(%i) : (index) -> index
    tir.store %a, %y[0, %i]
  }
  // expected-warning @+1 {{the vector loop %i runs serially}}
  tir.for vector %i : 3 {
    tir.store %zero, %y[1, %i]
    // expected-note @+1 {{the bounds of %k differ between lanes}}
    tir.for %k : %i {
      tir.store %k, %y[1, %i]
    }
  }
  // expected-warning @+1 {{the vector loop %i runs serially}}
  tir.for vector %i : 2 {
    tir.for vector %j : 3 {
      // expected-note @+1 {{`tir.vstore` has no vector form}}
      tir.store %j, %y[%i + 2, %j]
    }
  }
  return
}

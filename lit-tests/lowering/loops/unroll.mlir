// RUN: terrace-opt %s --unroll-loops | FileCheck %s
// RUN: %each-step %s --input 1 | FileCheck %s --check-prefix=RESULT

// CHECK-LABEL: func.func @copies(
// CHECK-NEXT:    %cell = tir.alloc
// CHECK:         tir.store %kept, %y[%start]
// CHECK-NEXT:    %cell_0 = tir.alloc
// CHECK:         tir.store %kept_0, %y[%start + 1]
// CHECK-NEXT:    return
// RESULT: index[4] = [0, 1, 2, 0]
func.func @copies(%start: index, %y: !tir.buffer<[4], index>) {
  tir.for unroll %i : %start to %start + 2 {
    %cell = tir.alloc : !tir.buffer<[], index>
    tir.store %i, %cell[]
    %kept = tir.load %cell[]
    tir.store %kept, %y[%i]
  }
  tir.for unroll %i : 3 to 1 {
    tir.store %i, %y[0]
  }
  return
}

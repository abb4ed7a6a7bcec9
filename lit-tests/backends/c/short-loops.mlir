// RUN: terrace-compile %s --target c | FileCheck %s
// RUN: %every-target %s --input '[3]' | FileCheck %s --check-prefix ONE
// RUN: %every-target %s --dim n=20000 --check

// CHECK:      if (
// CHECK-NEXT: #pragma omp parallel for
// CHECK:      } else {
// CHECK-NEXT: for (
// ONE:     [6]
func.func @double(%a: !tir.buffer<[n], i32>) {
  tir.for parallel %i : n {
    %x = tir.load %a[%i]
    %y = arith.addi %x, %x : i32
    tir.store %y, %a[%i]
  }
  return
}

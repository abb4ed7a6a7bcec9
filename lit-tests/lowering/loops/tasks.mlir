// RUN: terrace-opt %s --form-tasks | FileCheck %s
// RUN: terrace-opt %s --form-tasks --check-each --dim m=3,n=5 -o /dev/null
// RUN: terrace-opt %s --form-tasks --check-each --dim m=0,n=0 -o /dev/null
// RUN: %every-target %s --entry nested --dim m=150,n=170 --check

// CHECK-LABEL: @nested
// CHECK:     tir.for parallel %task
// CHECK-NOT: parallel
// CHECK:       %i = tir.index {{.*}} floordiv
// CHECK:       %j = tir.index {{.*}} mod
func.func @nested(%a: !tir.buffer<[m, n], index>) {
  tir.for parallel %i : 1 to m {
    %row = tir.index %i * 1000
    tir.for parallel %j : 2 to n {
      %both = arith.addi %row, %j : index
      tir.store %both, %a[%i, %j]
    }
  }
  return
}

// CHECK-LABEL: @triangle
// CHECK: tir.for parallel
// CHECK: tir.for parallel
func.func @triangle(%a: !tir.buffer<[n, n], index>) {
  tir.for parallel %i : n {
    tir.for parallel %j : %i {
      tir.store %j, %a[%i, %j]
    }
  }
  return
}

// Its size is known, so whoever made it parallel has decided.
// CHECK-LABEL: @fixed
// CHECK-NEXT: tir.for parallel %i : 4 {
func.func @fixed(%a: !tir.buffer<[4], index>) {
  tir.for parallel %i : 4 {
    tir.store %i, %a[%i]
  }
  return
}

// RUN: env OMP_NUM_THREADS=1 terrace-run %s --dim m=7,n=5 --check
// RUN: env OMP_NUM_THREADS=3 terrace-run %s --dim m=40,n=2000 --check
// RUN: env OMP_NUM_THREADS=3 terrace-run %s --dim m=2,n=30000 --check
// RUN: env OMP_NUM_THREADS=3 terrace-run %s --dim m=0,n=0 --check
// RUN: terrace-compile %s | FileCheck %s

// The loop becomes a function whose buffers alias nothing, and each iteration has its own temporary.
// CHECK-LABEL: define internal i32 @kernel.rows(
// CHECK:         call i32 @terrace_parallel_for(i64 0, i64 %{{.*}}, ptr {{.*}}@kernel.rows.parallel.task,
// CHECK-LABEL: define internal i32 @kernel.rows.parallel(
// CHECK-SAME:    ptr noalias %a
// CHECK-SAME:    ptr noalias %b
// CHECK:         @terrace_alloc
// CHECK:         @terrace_parallel_for
// CHECK:         @terrace_free
func.func @rows(%a: !tir.buffer<[m, n], i32>, %step: i32, %b: !tir.buffer<[m, n], i32>) {
  %table = tir.constant dense<[10, 20, 30]> : tensor<3xi32>
  tir.for parallel %i : 1 to m {
    %row = tir.alloc : !tir.buffer<[n], i32>
    tir.for parallel %j : n {
      %x = tir.load %a[%i - 1, %j + 1] if [%j + 1 < n] else %step
      tir.store %x, %row[%j]
    }
    tir.for %j : n {
      %x = tir.load %row[n - 1 - %j]
      %y = tir.load %table[%i mod 3]
      %sum = arith.addi %x, %y : i32
      tir.store %sum, %b[%i, %j]
    }
  }
  return
}

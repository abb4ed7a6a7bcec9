// Small buffers of constant size go on the stack, and the others on the heap.
// RUN: terrace-compile %s | FileCheck %s
// RUN: terrace-run %s --dim n=100 --check

// CHECK-LABEL: @kernel.places(
// CHECK:       %small = alloca [100 x i32], align 64
// CHECK-NOT:   alloca
// CHECK:       %large = call ptr @terrace_alloc(i64 4000000)
// CHECK:       %symbolic = call ptr @terrace_alloc(
// CHECK:       @terrace_free(ptr {{.*}}%symbolic)
// CHECK-NEXT:  @terrace_free(ptr {{.*}}%large)
func.func @places(%a: !tir.buffer<[n], i32>) {
  %small = tir.alloc : !tir.buffer<[100], i32>
  %large = tir.alloc : !tir.buffer<[1000, 1000], i32>
  %symbolic = tir.alloc : !tir.buffer<[n], i32>
  %count = tir.index min(n, 100)
  tir.for %i : %count {
    %x = tir.load %a[%i]
    tir.store %x, %small[%i]
    tir.store %x, %large[0, 0]
    tir.store %x, %large[999, 999]
    tir.store %x, %symbolic[%i]
  }
  tir.for %i : 1 to %count {
    %x = tir.load %small[%i - 1]
    %y = tir.load %large[999 * (%i mod 2), 999 * (%i mod 2)]
    %z = tir.load %symbolic[%i floordiv 2]
    %sum = arith.addi %x, %y : i32
    %total = arith.addi %sum, %z : i32
    tir.store %total, %a[%i]
  }
  return
}

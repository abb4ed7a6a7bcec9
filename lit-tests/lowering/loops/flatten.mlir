// RUN: terrace-opt %s --flatten-buffers | FileCheck %s
// RUN: %each-step %s --entry shapes --input '[[1,2,3],[4,5,6]]' > %t
// RUN: %each-step %s --entry shapes --dim m=0,n=0 >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t

// Two extents below 0 make an empty buffer, not one of their product.
// CHECK-LABEL: func.func @shapes(
// CHECK-DAG:     %x_flat = tir.view %x at 0 : !tir.buffer<[m * n], i32>
// CHECK-DAG:     %last_flat = tir.view %last at 0 : !tir.buffer<[1], i32>
// CHECK:         %inner_flat = tir.view %inner at 0 : !tir.buffer<[max(m - 1, 0) * max(n - 1, 0)], i32>
// CHECK:         tir.load %x_flat[%i * n + %j + n + 1]
// CHECK:         tir.store %b, %last_flat[0]
// RESULT:      i32 = 6
// RESULT-NEXT: i32 = 0
func.func @shapes(%x: !tir.buffer<[m, n], i32>, %last: !tir.buffer<[], i32> {tir.result}) {
  %inner = tir.alloc : !tir.buffer<[m - 1, n - 1], i32>
  %zero = arith.constant 0 : i32
  tir.store %zero, %last[]
  tir.for %i : m - 1 {
    tir.for %j : n - 1 {
      %a = tir.load %x[%i + 1, %j + 1]
      tir.store %a, %inner[%i, %j]
      %b = tir.load %inner[%i, %j]
      tir.store %b, %last[]
    }
  }
  return
}

// CHECK-LABEL: func.func @large(
// CHECK:         tir.load %x_flat[2499999999]
func.func @large(%x: !tir.buffer<[50000, 50000], ui8>) -> i8 {
  %a = tir.load %x[49999, 49999]
  return %a : i8
}

// The source reads as a person would write it.
// RUN: terrace-compile %s --target c:x86-64-v3 | FileCheck %s

// Only the types and helpers that are used are defined.
// CHECK:     typedef float f32x8 __attribute__((vector_size(32)));
// CHECK-NOT: floor_div

// RUN: %sanitized gcc terrace-run %s --target c --entry smooth --dim m=3,n=5 --check
// CHECK-LABEL: static void smooth_kernel(const float *restrict a, float *restrict b, int64_t m, int64_t n) {
// CHECK-NEXT:  #pragma omp parallel for
// CHECK-NEXT:    for (int64_t i = 0; i < m; i++) {
// CHECK-NEXT:      for (int64_t j = 1; j < n - 1; j++) {
// CHECK-NEXT:        const int64_t at = i * n + j;
// CHECK-NEXT:        b[at] = (a[at - 1] + a[at + 1]) * 0.1f;
// CHECK-NEXT:      }
func.func @smooth(%a: !tir.buffer<[m, n], f32>, %b: !tir.buffer<[m, n], f32>) {
  %tenth = arith.constant 0.1 : f32
  tir.for parallel %i : m {
    tir.for %j : 1 to n - 1 {
      %left = tir.load %a[%i, %j - 1]
      %right = tir.load %a[%i, %j + 1]
      %sum = arith.addf %left, %right : f32
      %scaled = arith.mulf %sum, %tenth : f32
      tir.store %scaled, %b[%i, %j]
    }
  }
  return
}

// A read does not move past a write.
// RUN: %every-target %s --entry swap --input '[1,2]' | FileCheck %s --check-prefix SWAP
// SWAP: [2, 1]
// CHECK-LABEL: static void swap_kernel(
// CHECK-NEXT:    const int32_t first = a[0];
// CHECK-NEXT:    a[0] = a[1];
// CHECK-NEXT:    a[1] = first;
func.func @swap(%a: !tir.buffer<[2], i32>) {
  %first = tir.load %a[0]
  %second = tir.load %a[1]
  tir.store %second, %a[0]
  tir.store %first, %a[1]
  return
}

// Two uint16_t would be multiplied as int, and overflow.
// RUN: %sanitized clang terrace-run %s --target c --entry wrap --input '[65535]' | FileCheck %s --check-prefix WRAP
// WRAP: ui16[1] = [0]
// CHECK-LABEL: static void wrap_kernel(
// CHECK-NEXT:    const uint16_t x = a[0];
// CHECK-NEXT:    a[0] = (uint16_t)((uint32_t)x * (uint32_t)x - 1u);
func.func @wrap(%a: !tir.buffer<[1], ui16>) {
  %x = tir.load %a[0]
  %square = arith.muli %x, %x : i16
  %step = arith.constant -1 : i16
  %less = arith.addi %square, %step : i16
  tir.store %less, %a[0]
  return
}

// A vector of two registers becomes two vectors, and a multiply-add is written out.
// RUN: %sanitized clang terrace-run %s --target c --entry axpy --check
// CHECK-LABEL: static void axpy_kernel(
// CHECK-DAG:     fma_f32x8(t, load_f32x8(x), load_f32x8(y))
// CHECK-DAG:     fma_f32x8(t, load_f32x8(&x[8]), load_f32x8(&y[8]))
func.func @axpy(%scale: f32, %x: !tir.buffer<[16], f32>, %y: !tir.buffer<[16], f32>) {
  tir.for vector %i : 16 {
    %a = tir.load %x[%i]
    %b = tir.load %y[%i]
    %c = math.fma %scale, %a, %b : f32
    tir.store %c, %y[%i]
  }
  return
}

// RUN: terrace-opt %s --share-indices | FileCheck %s
// RUN: terrace-run %s --target interp --dim n=5 > %t
// RUN: terrace-opt %s --share-indices | terrace-run - --target interp --dim n=5 | diff %t -

// CHECK:      tir.for %j : 1 to n {
// CHECK-NEXT:   %[[ROW:.*]] = tir.index %i floordiv 2
// CHECK-NEXT:   %[[AT:.*]] = tir.index {{%j \+ %.* \* n|%.* \* n \+ %j}}
// CHECK-NEXT:   %x = tir.load %a[%[[AT]] - 1]
// CHECK-NEXT:   tir.if [{{.*}}%[[ROW]]{{.*}}] {
// CHECK-NEXT:     tir.store %x, %b[%[[AT]]]
// What only one op needs stays where it is.
// CHECK-NEXT:     tir.store %x, %c[(%i + %j) mod 4]
func.func @shared(%a: !tir.buffer<[4 * n], i32>, %b: !tir.buffer<[4 * n], i32>, %c: !tir.buffer<[4], i32>) {
  tir.for %i : 8 {
    tir.for %j : 1 to n {
      %x = tir.load %a[(%i floordiv 2) * n + %j - 1]
      tir.if [(%i floordiv 2) * n < 3 * %i] {
        tir.store %x, %b[(%i floordiv 2) * n + %j]
        tir.store %x, %c[(%i + %j) mod 4]
      }
    }
  }
  return
}

// What C cannot say is refused at its line.
// RUN: split-file --leading-lines %s %t
// RUN: not terrace-compile --target c %t/recursive.mlir 2>&1 | FileCheck %t/recursive.mlir
// RUN: not terrace-compile --target c %t/selected.mlir 2>&1 | FileCheck %t/selected.mlir
// RUN: not terrace-compile --target c %t/symbol.mlir 2>&1 | FileCheck %t/symbol.mlir

//--- recursive.mlir
func.func @again(%a: !tir.buffer<[1], i1>) {
  %more = tir.load %a[0]
  tir.if %more {
    // CHECK:      error: the c target does not compile recursion: @again calls @again
    // CHECK-NEXT: recursive.mlir:[[#@LINE+1]]:
    tir.call @again(%a)
  }
  return
}

//--- selected.mlir
func.func @either(%first: i1, %a: !tir.buffer<[1], f32>, %b: !tir.buffer<[1], f32>) -> f32 {
  // CHECK:      error: {{.*}}`arith.select`
  // CHECK-NEXT: selected.mlir:[[#@LINE+1]]:
  %chosen = arith.select %first, %a, %b : !tir.buffer<[1], f32>
  %x = tir.load %chosen[0]
  return %x : f32
}

//--- symbol.mlir
// CHECK:      error: expected a name that an assembler can export
// CHECK-NEXT: symbol.mlir:[[#@LINE+1]]:
func.func @"two\0Alines"() {
  return
}

// What the back end cannot compile is refused at its line.
// RUN: split-file --leading-lines %s %t
// RUN: not terrace-compile %t/recursive.mlir 2>&1 | FileCheck %t/recursive.mlir
// RUN: not terrace-compile %t/declared.mlir 2>&1 | FileCheck %t/declared.mlir
// RUN: not terrace-compile %t/lanes.mlir 2>&1 | FileCheck %t/lanes.mlir
// RUN: not terrace-compile %t/selected.mlir 2>&1 | FileCheck %t/selected.mlir

//--- recursive.mlir
func.func @again(%a: !tir.buffer<[1], i1>) {
  %more = tir.load %a[0]
  tir.if %more {
    // CHECK:      error: the llvm target does not compile recursion: @again calls @again
    // CHECK-NEXT: recursive.mlir:[[#@LINE+1]]:
    tir.call @again(%a)
  }
  return
}

//--- declared.mlir
func.func private @elsewhere(f32) -> f32
func.func @caller(%x: f32) -> f32 {
  // CHECK:      error: expected a function with a body, found that @elsewhere is only declared
  // CHECK-NEXT: declared.mlir:[[#@LINE+1]]:
  %y = func.call @elsewhere(%x) : (f32) -> f32
  return %y : f32
}

//--- lanes.mlir
func.func @long(%a: !tir.buffer<[5000], f32>, %b: !tir.buffer<[5000], f32>) {
  // CHECK:      error: expected a vector of 1 to 1024 lanes, found vector<5000xf32>
  // CHECK-NEXT: lanes.mlir:[[#@LINE+1]]:
  %x = tir.vload %a[0] : vector<5000xf32>
  tir.vstore %x, %b[0]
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

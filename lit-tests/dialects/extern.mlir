// RUN: %round-trip %s | FileCheck %s
// RUN: terrace-opt %s --te-to-tir | FileCheck %s --check-prefix TIR
// RUN: terrace-opt %s --canonicalize --cse | FileCheck %s --check-prefix KEPT
// RUN: terrace-opt %s --target llvm --lower | FileCheck %s --check-prefix LOW

// CHECK: %low, %high, %count = te.extern packed "my.split"(out, %x, %pivot, out) : !te.tensor<[n], f32>, !te.tensor<[n], f32>, i32
// TIR:      func.func @split(%x: !tir.buffer<[n], f32>, %pivot: f16, %low: {{.*}}, %high:
// TIR-NEXT: %count = tir.extern packed "my.split"(out %low, %x, %pivot, out %high) : i32
// LOW:      rt.packed "my.split" as "wrfwI"(%low,
func.func @split(%x: !te.tensor<[n], f32>, %pivot: f16) -> (!te.tensor<[n], f32>, !te.tensor<[n], f32>, i32) {
  %low, %high, %count = te.extern packed "my.split"(out, %x, %pivot, out)
      : !te.tensor<[n], f32>, !te.tensor<[n], f32>, i32
  return %low, %high, %count : !te.tensor<[n], f32>, !te.tensor<[n], f32>, i32
}

// CHECK: tir.extern c "update"(%a, inout %b, out %c)
// CHECK: tir.extern c "tick"()
func.func @update(%a: !tir.buffer<[4], i8>, %b: !tir.buffer<[4], i8>, %c: !tir.buffer<[], i8>) {
  tir.extern c "update"(%a, inout %b, out %c)
  tir.extern c "tick"()
  return
}

// A call is neither dropped nor merged.
// KEPT-COUNT-2: te.extern c "rand"() : i32
func.func @unused() {
  %first = te.extern c "rand"() : i32
  %second = te.extern c "rand"() : i32
  return
}

// Nor is a call of a function that may make one.
// KEPT-COUNT-2: te.call @draw()
func.func private @draw() -> i32 {
  %drawn = te.extern c "rand"() : i32
  return %drawn : i32
}
func.func @indirect() {
  %first = te.call @draw() : i32
  %second = te.call @draw() : i32
  return
}

// Only what is marked counts as written.
// LOW: rt.entry "__tvm_ffi_split" writes [false, false, true, true, true]
// LOW: rt.entry "__tvm_ffi_update" writes [false, true, true]

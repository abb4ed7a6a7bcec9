// RUN: terrace-opt %s --split-input-file --verify-diagnostics --bind-arguments > %t.mlir
// RUN: FileCheck %s < %t.mlir
// Binding again changes nothing, and the result survives the generic form.
// RUN: terrace-opt %t.mlir --split-input-file --bind-arguments --mlir-print-op-generic \
// RUN:   | mlir-opt --split-input-file --allow-unregistered-dialect --mlir-print-op-generic \
// RUN:   | terrace-opt - --split-input-file | grep -c rt.entry | grep -x 2

// A buffer is written if a callee writes it through a view.
// CHECK-NOT:   __tvm_ffi_fill
// CHECK-LABEL: rt.entry "__tvm_ffi_scale" writes [false, false, true] {
// CHECK:       rt.check %{{.*}} else TypeError "scale: expected 3 arguments ('a', 'x', 'b'), found %d"
// CHECK:       %a = rt.tensor 0
// CHECK:       "scale: argument 'a': expected float32 elements, found %t"
// CHECK:       %n = rt.extent %a[0]
// CHECK:       "scale: argument 'x': expected a float, found %k"
// CHECK:       "scale: argument 'b': expected n = %d on axis 1, found %d (n comes from 'a' on axis 0)"
// CHECK:       rt.stride %b[1]
// CHECK:       "scale: argument 'b': expected memory of its own, since it is written, found that it overlaps 'a'"
// CHECK-NEXT:  rt.invoke @scale(%a, %x, %b) extents [%n]
func.func @scale(%a: !tir.buffer<[n], f32>, %x: f32, %b: !tir.buffer<[2, n], f32>) {
  %row = tir.view %b at n : !tir.buffer<[n], f32>
  tir.call @fill(%a, %x, %row)
  return
}

func.func private @fill(%a: !tir.buffer<[m], f32>, %x: f32, %b: !tir.buffer<[m], f32>) {
  tir.for %i : m {
    %y = tir.load %a[%i]
    %product = arith.mulf %x, %y : f32
    tir.store %product, %b[%i]
  }
  return
}

// -----

// CHECK-LABEL: rt.entry "__tvm_ffi_wide" writes [false, true] {
// CHECK:       "wide: argument 'x': expected rank 1 (the last axis holds 64-bit limbs), found %d"
// CHECK:       "wide: argument #1: expected 8 on axis 0, found %d"
// CHECK:       %[[RESULT:.*]] = rt.invoke @wide(%{{.*}}) : i512
// CHECK-NEXT:  %[[DESTINATION:.*]] = rt.buffer %{{.*}} : !tir.buffer<[], i512>
// CHECK-NEXT:  tir.store %[[RESULT]], %[[DESTINATION]][]
func.func @wide(%x: i512) -> i512 {
  return %x : i512
}

// -----

// expected-error @+1 {{expected the public function @lanes to take buffers and numbers of 1 to 4096 bits and to return numbers, found vector<4xf32>}}
func.func @lanes(%x: vector<4xf32>) {
  return
}

// -----

func.func private @__tvm_ffi_f()
// expected-error @+1 {{the entry point of @f needs the name @__tvm_ffi_f, which is taken}}
func.func @f() {
  return
}

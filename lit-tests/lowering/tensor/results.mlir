// RUN: terrace-opt %s --te-to-tir | FileCheck %s
// RUN: %each-step %s --entry repeated --input '[1,2,3]' > %t
// RUN: %each-step %s --entry caller --input '[1,2,3]' >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t

// CHECK-LABEL: func.func private @negated(%x: !tir.buffer<[n], i32>, %y: !tir.buffer<[n], i32> {tir.result}) attributes
// CHECK-NOT:     tir.alloc
func.func private @negated(%x: !te.tensor<[n], i32>) -> !te.tensor<[n], i32> attributes {no_inline} {
  %y = te.compute "negate" [%i : n] : i32 {
    %zero = arith.constant 0 : i32
    %a = te.read %x[%i]
    %b = arith.subi %zero, %a : i32
    te.yield %b
  }
  return %y : !te.tensor<[n], i32>
}

// A parameter, a constant, and a tensor that is returned already, are copied.
// CHECK-LABEL: func.func @repeated(
// CHECK-SAME:      %x_out: !tir.buffer<[n], i32> {tir.result}, %y: !tir.buffer<[n], i32> {tir.result}, %y_out:
// CHECK:         tir.call @negated(%x, %y)
// CHECK:         tir.block "x_out"
// CHECK:         tir.block "y_out"
// CHECK:         tir.block "data_out"
// RESULT:      i32[3] = [1, 2, 3]
// RESULT-NEXT: i32[3] = [-1, -2, -3]
// RESULT-NEXT: i32[3] = [-1, -2, -3]
// RESULT-NEXT: i32[2] = [8, 9]
func.func @repeated(%x: !te.tensor<[n], i32>)
    -> (!te.tensor<[n], i32>, !te.tensor<[n], i32>, !te.tensor<[n], i32>, !te.tensor<[2], i32>) {
  %y = func.call @negated(%x) : (!te.tensor<[n], i32>) -> !te.tensor<[n], i32>
  %data = te.constant dense<[8, 9]> : tensor<2xi32>
  return %x, %y, %y, %data : !te.tensor<[n], i32>, !te.tensor<[n], i32>, !te.tensor<[n], i32>, !te.tensor<[2], i32>
}

// CHECK-LABEL: func.func @first(%x: !tir.buffer<[n], i32>, %a_out: !tir.buffer<[], i32> {tir.result}) attributes
// CHECK:         tir.store %a, %a_out[]
func.func @first(%x: !te.tensor<[n], i32>) -> i32 attributes {no_inline} {
  %a = te.read %x[0]
  return %a : i32
}

// The scalars of a private function are still returned.
// CHECK-LABEL: func.func private @last(%x: !tir.buffer<[n], i32>, %x_out: !tir.buffer<[n], i32> {tir.result}) -> i32
func.func private @last(%x: !te.tensor<[n], i32>) -> (!te.tensor<[n], i32>, i32) attributes {no_inline} {
  %a = te.read %x[n - 1]
  return %x, %a : !te.tensor<[n], i32>, i32
}

// CHECK-LABEL: func.func @caller(
// CHECK:         %y = tir.alloc : !tir.buffer<[m], i32>
// CHECK-NEXT:    tir.call @negated(%x, %y)
// CHECK-NEXT:    %[[CELL:.*]] = tir.alloc : !tir.buffer<[], i32>
// CHECK-NEXT:    tir.call @first(%y, %[[CELL]])
// CHECK-NEXT:    %a = tir.load %[[CELL]][]
// CHECK-NEXT:    %b = tir.call @last(%y, %copy) : i32
// RESULT-NEXT: i32 = -1
// RESULT-NEXT: i32[3] = [-1, -2, -3]
// RESULT-NEXT: i32 = -3
func.func @caller(%x: !te.tensor<[m], i32>) -> (i32, !te.tensor<[m], i32>, i32) {
  %y = te.call @negated(%x) : !te.tensor<[m], i32>
  %a = te.call @first(%y) : i32
  %copy, %b = te.call @last(%y) : !te.tensor<[m], i32>, i32
  return %a, %copy, %b : i32, !te.tensor<[m], i32>, i32
}

// CHECK: func.func private @elsewhere(!tir.buffer<[n], f32>, !tir.buffer<[n], f32> {tir.result})
func.func private @elsewhere(!te.tensor<[n], f32>) -> !te.tensor<[n], f32>

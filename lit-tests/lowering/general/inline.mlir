// RUN: terrace-opt %s --split-input-file --inline | FileCheck %s

// CHECK-NOT: func.func private
// CHECK-LABEL: @chain
// CHECK-NEXT: %[[A:.*]] = arith.addi %x, %x
// CHECK-NEXT: %[[B:.*]] = arith.addi %[[A]], %[[A]]
// CHECK-NEXT: return %[[B]]
// CHECK-NOT: func.func private
func.func @chain(%x: i32) -> i32 {
  %y = func.call @quadruple(%x) : (i32) -> i32
  return %y : i32
}
func.func private @quadruple(%x: i32) -> i32 {
  %a = func.call @double(%x) : (i32) -> i32
  %b = func.call @double(%a) : (i32) -> i32
  return %b : i32
}
func.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

// -----

// The caller's extents replace the callee's all at once, and each copy of a stage gets a name.
// CHECK-LABEL: @twice
// CHECK: te.compute "flip" [%{{.*}} : m, %{{.*}} : n]
// CHECK: te.compute "flip_1" [%{{.*}} : n, %{{.*}} : m]
// CHECK-NOT: te.call
func.func @twice(%x: !te.tensor<[n, m], f32>) -> !te.tensor<[n, m], f32> {
  %a = te.call @transpose(%x) : !te.tensor<[m, n], f32>
  %b = te.call @transpose(%a) : !te.tensor<[n, m], f32>
  return %b : !te.tensor<[n, m], f32>
}
func.func private @transpose(%x: !te.tensor<[n, m], f32>) -> !te.tensor<[m, n], f32> {
  %y = te.compute "flip" [%i : m, %j : n] : f32 {
    %v = te.read %x[%j, %i]
    te.yield %v
  }
  return %y : !te.tensor<[m, n], f32>
}

// -----

// CHECK-LABEL: @clear_eight
// CHECK-NEXT: tir.for %i : 8 {
// CHECK-NEXT:   tir.store %x, %b[{{7 - %i|-%i \+ 7}}]
func.func @clear_eight(%b: !tir.buffer<[8], f32>, %x: f32) {
  tir.call @fill(%b, %x)
  return
}
func.func private @fill(%out: !tir.buffer<[n], f32>, %v: f32) {
  tir.for %i : n {
    tir.store %v, %out[n - 1 - %i]
  }
  return
}

// -----

// CHECK-LABEL: @all_stay
// CHECK-NEXT: call @ping
// CHECK-NEXT: call @declared
// CHECK-NEXT: call @marked
// CHECK-NEXT: call @scheduled
func.func @all_stay() {
  func.call @ping() : () -> ()
  func.call @declared() : () -> ()
  func.call @marked() : () -> ()
  func.call @scheduled() : () -> ()
  return
}
func.func private @ping() {
  func.call @pong() : () -> ()
  return
}
func.func private @pong() {
  func.call @ping() : () -> ()
  return
}
func.func private @declared()
func.func private @marked() attributes {no_inline} {
  return
}
func.func private @scheduled() {
  return
}
sched.sequence @own for @scheduled target "llvm" {
}

// -----

// A tensor expression may call a function that uses scratch storage, but may not hold its stores.
// CHECK-LABEL: @pure_caller
// CHECK: call @through_memory
func.func @pure_caller(%x: f32) -> !te.tensor<[4], f32> {
  %y = te.compute "y" [%i : 4] : f32 {
    %v = func.call @through_memory(%x) : (f32) -> f32
    te.yield %v
  }
  return %y : !te.tensor<[4], f32>
}
func.func private @through_memory(%x: f32) -> f32 {
  %cell = tir.alloc : !tir.buffer<[1], f32>
  tir.store %x, %cell[0]
  %v = tir.load %cell[0]
  return %v : f32
}

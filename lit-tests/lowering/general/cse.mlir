// RUN: terrace-opt %s --cse | FileCheck %s

// CHECK-LABEL: @commutative
// CHECK: return %a, %a, %c, %d
func.func @commutative(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %a = arith.addi %x, %y : i32
  %b = arith.addi %y, %x : i32
  %c = arith.subi %x, %y : i32
  %d = arith.subi %y, %x : i32
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: @two_zeros
// CHECK: return %a, %b
func.func @two_zeros() -> (f32, f32) {
  %a = arith.constant 0.0 : f32
  %b = arith.constant -0.0 : f32
  return %a, %b : f32, f32
}

// CHECK-LABEL: @reads
// CHECK: return %a, %a, %c
func.func @reads(%m: !tir.buffer<[4], f32>, %x: f32) -> (f32, f32, f32) {
  %a = tir.load %m[0]
  %b = tir.load %m[0]
  tir.store %x, %m[0]
  %c = tir.load %m[0]
  return %a, %b, %c : f32, f32, f32
}

// The store of one iteration comes before the load of the next.
// CHECK-LABEL: @read_in_loop
// CHECK: %inside = tir.load
// CHECK: return %before, %after
func.func @read_in_loop(%m: !tir.buffer<[4], f32>) -> (f32, f32) {
  %before = tir.load %m[0]
  tir.for %i : 4 {
    %inside = tir.load %m[0]
    %sum = arith.addf %inside, %before : f32
    tir.store %sum, %m[0]
  }
  %after = tir.load %m[0]
  return %before, %after : f32, f32
}

// CHECK-LABEL: @scopes
// CHECK: tir.store %outer, %m[0]
// CHECK: tir.store %first, %m[1]
// CHECK: tir.store %second, %m[2]
// CHECK: tir.store %sealed, %m[3]
func.func @scopes(%m: !tir.buffer<[4], f32>, %x: f32, %c: i1) {
  %outer = arith.addf %x, %x : f32
  tir.if %c {
    %same = arith.addf %x, %x : f32
    tir.store %same, %m[0]
    %first = arith.mulf %x, %x : f32
    tir.store %first, %m[1]
  } else {
    %second = arith.mulf %x, %x : f32
    tir.store %second, %m[2]
  }
  tir.block "b" [] {
    %sealed = arith.addf %x, %x : f32
    tir.store %sealed, %m[3]
  }
  return
}

// CHECK-LABEL: @allocations
// CHECK-COUNT-2: tir.alloc
// CHECK-NOT: arith
func.func @allocations(%x: f32) {
  %a = tir.alloc : !tir.buffer<[1], f32>
  %b = tir.alloc : !tir.buffer<[1], f32>
  tir.store %x, %a[0]
  tir.store %x, %b[0]
  %dead = arith.addf %x, %x : f32
  %too = arith.addf %dead, %x : f32
  return
}

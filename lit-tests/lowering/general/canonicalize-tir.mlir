// RUN: terrace-opt %s --canonicalize -o %t && FileCheck %s < %t
// RUN: terrace-opt %t --canonicalize | diff %t -

// CHECK-LABEL: @indices
// CHECK-NEXT: tir.for %i : 4 {
// CHECK-NEXT:   %v = tir.load %a[%i * 4 + 3]{{$}}
// CHECK-NEXT:   tir.store %v, %a[%i]
// CHECK-NEXT:   tir.store %other, %a[15]
func.func @indices(%a: !tir.buffer<[16], f32>, %other: f32) {
  %three = arith.constant 3 : index
  tir.for %i : %three + 1 {
    %base = tir.index %i * 4
    %v = tir.load %a[%base + %three] if [%three >= 0] else %other
    tir.store %v, %a[%i]
    %w = tir.load %a[%i] if [%three < 0] else %other
    tir.store %w, %a[15]
  }
  return
}

// CHECK-LABEL: @guarded_read
// CHECK: te.read %x[%i - 1] if [%i >= 1] else %zero
func.func @guarded_read(%x: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
  %y = te.compute "shift" [%i : n] : f32 {
    %one = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %v = te.read %x[%i - %one] if [%one > 0, %i >= %one] else %zero
    te.yield %v
  }
  return %y : !te.tensor<[n], f32>
}

// CHECK-LABEL: @branches
// CHECK-NEXT: tir.if [n >= 3] {
// CHECK-NEXT:   tir.store %y, %a[2]
// CHECK-NEXT: }
// CHECK-NEXT: return %y
func.func @branches(%a: !tir.buffer<[n], f32>, %x: f32, %y: f32) -> f32 {
  %true = arith.constant true
  %false = arith.constant false
  %r = tir.if %false -> (f32) {
    tir.yield %x
  } else {
    tir.yield %y
  }
  tir.if %true [n >= 3, 1 < 2] {
    tir.store %r, %a[2]
  } else {
    %unused = arith.addf %x, %y : f32
  }
  tir.assert %true, "never"
  tir.while {
    tir.yield %false
  } do {
    tir.store %x, %a[0]
  }
  return %r : f32
}

// Removing the stores empties the loops, and that leaves the allocation unused.
// CHECK-LABEL: @nothing_left
// CHECK-NEXT: return
func.func @nothing_left(%a: !tir.buffer<[n], f32>, %x: f32) {
  %scratch = tir.alloc : !tir.buffer<[n, 4], f32>
  tir.for %i : n {
    tir.for %j : 4 {
      %v = tir.load %a[%i]
      tir.store %v, %scratch[%i, %j]
    }
  }
  tir.for %k : n to n {
    tir.store %x, %a[0]
  }
  return
}

// A schedule must find blocks, their bindings and their loops as they were written.
// CHECK-LABEL: @blocks_stay
// CHECK: tir.alloc
// CHECK: tir.for %i : 0 {
// CHECK:   tir.for %j : %four {
// CHECK:     tir.block "fill" [%v = %four + %j] {
// CHECK-NEXT:  arith.constant 1.0
// CHECK-NEXT:  tir.store
// CHECK: tir.for %k : 2 {
// CHECK-NEXT: tir.block "idle"
func.func @blocks_stay() {
  %four = arith.constant 4 : index
  %b = tir.alloc : !tir.buffer<[8], f32>
  tir.for %i : 0 {
    tir.for %j : %four {
      tir.block "fill" [%v = %four + %j] {
        %one = arith.constant 1.0 : f32
        tir.store %one, %b[%v]
      }
    }
  }
  tir.for %k : 2 {
    tir.block "idle" [%w = %k] {
    }
  }
  return
}

// DEFINE: %{run} = not terrace-run %s --target interp --entry

// RUN: %{run} stray --input '[[1,2],[3,4]]' --input '[0,1]' 2>&1 | FileCheck %s --check-prefix STRAY
func.func @stray(%x: !te.tensor<[n, 2], f32>, %at: !te.tensor<[m], index>) -> !te.tensor<[m], f32> {
  %y = te.compute "y" [%i : m] : f32 {
    %j = te.read %at[%i]
    // STRAY: error: %x[0, %j + 1] is out of range: expected an index within the shape [2, 2], found [0, 2], at %j = 1
    // STRAY-NEXT: run-time-faults.mlir:[[@LINE+1]]
    %a = te.read %x[0, %j + 1]
    te.yield %a
  }
  return %y : !te.tensor<[m], f32>
}

// RUN: %{run} stray_lane --input '[1,2,3,4,5]' --input 2 2>&1 | FileCheck %s --check-prefix LANE
// LANE: error: lane 3 of %a[%i] is out of range: expected an index within the shape [5], found [5], at %i = 2
func.func @stray_lane(%a: !tir.buffer<[n], f32>, %i: index) -> f32 {
  %x = tir.vload %a[%i] : vector<4xf32>
  %sum = tir.reduce sum %x : f32
  return %sum : f32
}

// RUN: %{run} stray_view --input '[1,2,3,4]' --input 1 2>&1 | FileCheck %s --check-prefix VIEW
// VIEW: error: %inner[1] is out of range: expected an element that lies within the buffer it is a view of
func.func @stray_view(%a: !tir.buffer<[4], f32>, %i: index) -> f32 {
  %half = tir.view %a at 0 : !tir.buffer<[2], f32>
  %inner = tir.view %half at %i : !tir.buffer<[2], f32>
  %x = tir.load %inner[1]
  return %x : f32
}

// Each iteration has a fresh buffer.
// RUN: %{run} stale --input 1 2>&1 | FileCheck %s --check-prefix STALE
// STALE: error: %scratch[0] reads [0], which was never written
// STALE: the buffer starts here
func.func @stale(%x: f32, %out: !tir.buffer<[2], f32>) {
  tir.for %i : 2 {
    %scratch = tir.alloc : !tir.buffer<[1], f32>
    tir.if [%i == 0] {
      tir.store %x, %scratch[0]
    }
    %y = tir.load %scratch[0]
    tir.store %y, %out[%i]
  }
  return
}

// RUN: %{run} early --input 2 2>&1 | FileCheck %s --check-prefix EARLY
// EARLY: error: %done[%j] reads [2], which the scan has not yet computed, at %j = 2
func.func @early(%j: index) -> !te.tensor<[3], i32> {
  %y = te.scan "y" [%i : 3] as %done : i32 {
    %a = te.read %done[%j]
    te.yield %a
  }
  return %y : !te.tensor<[3], i32>
}

// RUN: %{run} gap --input 1 2>&1 | FileCheck %s --check-prefix GAP
// GAP: error: expected every element of result 0 to be written, found that [1, 0] is not
func.func @gap(%x: f32, %out: !tir.buffer<[2, 2], f32> {tir.result}) {
  tir.for %i : 2 {
    tir.store %x, %out[0, %i]
  }
  return
}

// RUN: %{run} asserts --input '[1,1,0]' 2>&1 | FileCheck %s --check-prefix ASSERT
// ASSERT: error: assertion failed: all are set, at %i = 2
func.func @asserts(%flags: !tir.buffer<[n], i1>) {
  tir.for %i : n {
    %flag = tir.load %flags[%i]
    tir.assert %flag, "all are set"
  }
  return
}

// RUN: %{run} vast --input 50000 2>&1 | FileCheck %s --check-prefix VAST
// VAST: error: cannot allocate %square of shape [50000, 50000]: the interpreter's limit is 1073741824 elements
// RUN: %{run} vast --input 4294967296 2>&1 | FileCheck %s --check-prefix OVERFLOW
// OVERFLOW: error: cannot allocate %square of shape [4294967296, 4294967296]
func.func @vast(%size: index {te.extent = "n"}) {
  %square = tir.alloc : !tir.buffer<[n, n], i8>
  return
}

// RUN: %{run} endless 2>&1 | FileCheck %s --check-prefix ENDLESS
// ENDLESS: error: calls are nested past the limit of 10000
func.func @endless() {
  func.call @endless() : () -> ()
  return
}

func.func private @copy(%from: !tir.buffer<[k], i32>, %to: !tir.buffer<[k], i32>) {
  tir.for %i : k {
    %x = tir.load %from[%i]
    tir.store %x, %to[%i]
  }
  return
}

// RUN: %{run} overlap --input '[1,2,3,4]' --input 1 2>&1 | FileCheck %s --check-prefix OVERLAP
// OVERLAP: error: expected separate buffers, as @copy writes one of them, found that %low overlaps %high
func.func @overlap(%a: !tir.buffer<[4], i32>, %at: index) {
  %low = tir.view %a at 0 : !tir.buffer<[2], i32>
  %high = tir.view %a at %at : !tir.buffer<[2], i32>
  tir.call @copy(%low, %high)
  return
}

// RUN: %{run} constant --input '[1,2]' 2>&1 | FileCheck %s --check-prefix CONSTANT
// CONSTANT: error: expected a buffer that may be written for %to[%i], found a constant
// CONSTANT: called from here
func.func @constant(%a: !tir.buffer<[2], i32>) {
  %table = tir.constant dense<[1, 2]> : tensor<2xi32>
  tir.call @copy(%a, %table)
  return
}

func.func private @sized(%count: index {te.extent = "n"}, %a: !tir.buffer<[n], i32>) {
  return
}

// RUN: %{run} miscounted --input '[1,2]' --input 3 2>&1 | FileCheck %s --check-prefix COUNT
// COUNT: error: expected %count for `n` of @sized, found n for %a, at %count = 3, n = 2
func.func @miscounted(%a: !tir.buffer<[n], i32>, %count: index) {
  func.call @sized(%count, %a) : (index, !tir.buffer<[n], i32>) -> ()
  return
}

func.func private @elsewhere()

// RUN: %{run} external 2>&1 | FileCheck %s --check-prefix EXTERNAL
// EXTERNAL: error: cannot run @elsewhere: expected a body, found only a declaration
func.func @external() {
  func.call @elsewhere() : () -> ()
  return
}

// RUN: %{run} meaningless --input 1 2>&1 | FileCheck %s --check-prefix MEANING
// MEANING: error: cannot run `builtin.unrealized_conversion_cast`
func.func @meaningless(%x: i32) -> f32 {
  %y = builtin.unrealized_conversion_cast %x : i32 to f32
  return %y : f32
}

// RUN: %{run} too_wide --input 1 2>&1 | FileCheck %s --check-prefix WIDE
// WIDE: error: cannot compile an integer of 4097 bits: the limits are 1 and 4096
func.func @too_wide(%x: i32) {
  // WIDE-NEXT: run-time-faults.mlir:[[@LINE+1]]
  %y = arith.extsi %x : i32 to i4097
  return
}

// RUN: %{run} no_width --input 0 2>&1 | FileCheck %s --check-prefix NONE
// NONE: error: cannot compile an integer of 0 bits
func.func @no_width(%x: i0) {
  return
}

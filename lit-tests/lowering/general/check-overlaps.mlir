// A buffer that a call writes overlaps none of its other arguments, on any target.
// RUN: split-file %s %t
// RUN: terrace-opt %t/always.mlir --check-overlaps --verify-diagnostics
// RUN: terrace-opt %t/external.mlir --check-overlaps --verify-diagnostics
// RUN: terrace-opt %t/sometimes.mlir --check-overlaps --check-overlaps | FileCheck %s --implicit-check-not tir.assert
// CHECK-LABEL: @shift
// CHECK:       tir.assert
// CHECK-LABEL: @halves

// RUN: %every-target %t/sometimes.mlir --entry shift --input '[1,2,3,4]' --input 2 | FileCheck %s --check-prefix APART
// RUN: %every-target %t/sometimes.mlir --entry halves --input '[1,2,3,4]' | FileCheck %s --check-prefix APART
// APART: = [1, 2, 1, 2]
// RUN: not terrace-run %t/sometimes.mlir --entry shift --input '[1,2,3,4]' --input 1 2>&1 | FileCheck %s --check-prefix MET
// MET: expected separate buffers, as @copy writes one of them, found that %low overlaps %high

// A choice between buffers would hide which storage an access touches, even one that folds.
// RUN: terrace-opt %t/choice.mlir --check-supported --verify-diagnostics

//--- always.mlir
func.func private @copy(%from: !tir.buffer<[k], i32>, %to: !tir.buffer<[k], i32>) {
  %x = tir.load %from[0]
  tir.store %x, %to[0]
  return
}

func.func @same(%a: !tir.buffer<[n], i32>) {
  // expected-error @+1 {{expected separate buffers, as @copy writes one of them, found that %a overlaps %a}}
  tir.call @copy(%a, %a)
  return
}

//--- external.mlir
func.func @tail(%a: !tir.buffer<[4], i32>) {
  %tail = tir.view %a at 3 : !tir.buffer<[1], i32>
  // expected-error @+1 {{expected separate buffers, as "flip" writes one of them, found that %a overlaps %tail}}
  tir.extern c "flip"(%a, out %tail)
  return
}

//--- sometimes.mlir
func.func private @copy(%from: !tir.buffer<[k], i32>, %to: !tir.buffer<[k], i32>) {
  tir.for parallel %i : k {
    %x = tir.load %from[%i]
    tir.store %x, %to[%i]
  }
  return
}

func.func @shift(%a: !tir.buffer<[4], i32>, %at: index) {
  %low = tir.view %a at 0 : !tir.buffer<[2], i32>
  %high = tir.view %a at %at : !tir.buffer<[2], i32>
  tir.call @copy(%low, %high)
  return
}

func.func @halves(%a: !tir.buffer<[2 * n], i32>) {
  %low = tir.view %a at 0 : !tir.buffer<[n], i32>
  %high = tir.view %a at n : !tir.buffer<[n], i32>
  tir.call @copy(%low, %high)
  return
}

//--- choice.mlir
func.func @first(%a: !tir.buffer<[1], i32>, %b: !tir.buffer<[1], i32>) {
  %yes = arith.constant true
  // expected-error @+1 {{cannot compile a choice between buffers or tensors}}
  %chosen = arith.select %yes, %a, %b : !tir.buffer<[1], i32>
  return
}

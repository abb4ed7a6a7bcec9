// RUN: terrace-opt %s --compact-buffers -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// DEFINE: %{same} = %S/Inputs/same-results.sh %s %t.mlir --entry

// RUN: %{same} per_tile --dim n=3
// CHECK-LABEL: @per_tile
// CHECK-NEXT: tir.for %io : n
// CHECK-NEXT: %t = tir.alloc : !tir.buffer<[4], i32>
// CHECK: tir.store %a, %t[%i]
// CHECK: tir.load %t[{{-%j \+ 3|3 - %j}}]
func.func @per_tile(%x: !tir.buffer<[n * 4], i32>) {
  %t = tir.alloc : !tir.buffer<[n * 4], i32>
  tir.for %io : n {
    tir.for %i : 4 {
      %a = tir.load %x[%io * 4 + %i]
      tir.store %a, %t[%io * 4 + %i]
    }
    tir.for %j : 4 {
      %a = tir.load %t[%io * 4 + 3 - %j]
      tir.store %a, %x[%io * 4 + %j]
    }
  }
  return
}

// An iteration reads what the one before wrote, so the storage must outlive it.
// RUN: %{same} carried --dim n=5
// CHECK-LABEL: @carried
// CHECK-NEXT: %t = tir.alloc : !tir.buffer<[n, 1], i32>
func.func @carried(%x: !tir.buffer<[n], i32>) {
  %t = tir.alloc : !tir.buffer<[n, 8], i32>
  tir.for %i : n {
    %a = tir.load %x[%i]
    tir.store %a, %t[%i, 5]
    %before = tir.load %t[%i - 1, 5] if [%i >= 1] else %a
    tir.store %before, %x[%i]
  }
  return
}

// RUN: %{same} padded --dim n=5
// CHECK-LABEL: @padded
// CHECK-NEXT: %t = tir.alloc : !tir.buffer<[2, 9], i32>
func.func @padded(%x: !tir.buffer<[n + 3], i32>) {
  %t = tir.alloc stride [0, 8, 1] : !tir.buffer<[2, 100], i32>
  tir.for %i : 2 {
    tir.for %j : 3 {
      %a = tir.load %x[%j]
      tir.store %a, %t[%i, %j + 50]
    }
  }
  %last = tir.load %t[1, 52]
  tir.store %last, %x[0]
  return
}

// A view would see the layout change.
// RUN: %{same} viewed --dim n=1
// CHECK-LABEL: @viewed
// CHECK-NEXT: %t = tir.alloc : !tir.buffer<[4, 4], i32>
func.func @viewed(%x: !tir.buffer<[n + 2], i32>) {
  %t = tir.alloc : !tir.buffer<[4, 4], i32>
  %flat = tir.view %t at 0 : !tir.buffer<[16], i32>
  %a = tir.load %x[0]
  tir.store %a, %t[1, 1]
  %b = tir.load %flat[5]
  tir.store %b, %x[1]
  return
}

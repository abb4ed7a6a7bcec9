// RUN: terrace-opt %s --hoist-invariants | FileCheck %s
// RUN: %each-step %s --entry moved --input '[[1,2],[3,4]]' > %t
// RUN: %each-step %s --entry kept --input '[]' --input '[1,0,0,0]' >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t

// CHECK-LABEL: func.func @moved(
// CHECK-NEXT:    %two = arith.constant
// CHECK-NEXT:    tir.for %i : n {
// CHECK-NEXT:      %first = tir.load %x[%i, 0]
// CHECK-NEXT:      %double = arith.muli %first, %two
// CHECK-NEXT:      tir.for %j : n {
// RESULT: i32[2, 2] = [ [2, 0], [6, 6] ]
func.func @moved(%x: !tir.buffer<[n, n], i32>, %y: !tir.buffer<[n, n], i32>) {
  tir.for %i : n {
    tir.for %j : n {
      %first = tir.load %x[%i, 0]
      tir.if [%j <= %i] {
        %two = arith.constant 2 : i32
        %double = arith.muli %first, %two : i32
        tir.store %double, %y[%i, %j]
      }
    }
  }
  return
}

// CHECK-LABEL: func.func @kept(
// CHECK:         tir.for %i : n {
// CHECK-NEXT:      %may_not_run = tir.load
// CHECK:         tir.for %i : 4 {
// CHECK-NEXT:      %written = tir.load
// CHECK:           tir.if [n >= 1] {
// CHECK-NEXT:        %guarded = tir.load
// CHECK:         tir.for %i : 4 {
// CHECK-NEXT:      tir.block "sealed" {
// CHECK-NEXT:        %inside = arith.constant
// RESULT-NEXT: i32[4] = [2, 4, 4, 9]
func.func @kept(%x: !tir.buffer<[n], i32>, %y: !tir.buffer<[4], i32>) {
  %alias = tir.view %y at 0 : !tir.buffer<[2, 2], i32>
  tir.for %i : n {
    %may_not_run = tir.load %x[0]
    tir.store %may_not_run, %y[0]
  }
  tir.for %i : 4 {
    %written = tir.load %alias[0, 0]
    %double = arith.addi %written, %written : i32
    tir.store %double, %y[%i]
    tir.if [n >= 1] {
      %guarded = tir.load %x[0]
      tir.store %guarded, %y[%i]
    }
  }
  tir.for %i : 4 {
    tir.block "sealed" {
      %inside = arith.constant 9 : i32
      tir.store %inside, %y[3]
    }
  }
  return
}

// CHECK-LABEL: func.func @checked(
// CHECK:           tir.assert
// CHECK-NEXT:      %a = tir.load
func.func @checked(%x: !tir.buffer<[n], i32>, %y: !tir.buffer<[4], i32>) {
  tir.for %i : 4 {
    %is_there = tir.holds [n >= 1]
    tir.assert %is_there, "empty"
    %a = tir.load %x[0]
    tir.store %a, %y[%i]
  }
  return
}

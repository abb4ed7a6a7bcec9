// RUN: terrace-opt %s --canonicalize -o %t && FileCheck %s < %t
// RUN: terrace-opt %t --canonicalize | diff %t -

// CHECK-LABEL: @constants
// CHECK-NEXT: %[[C:.*]] = arith.constant 42 : i32
// CHECK-NEXT: return %[[C]], %[[C]]
func.func @constants() -> (i32, i32) {
  %a = arith.constant 6 : i32
  %b = arith.constant 7 : i32
  %c = arith.muli %a, %b : i32
  %d = arith.constant 42 : i32
  return %c, %d : i32, i32
}

// CHECK-LABEL: @floor_division
// CHECK-DAG: %[[A:.*]] = arith.constant -4 : i32
// CHECK-DAG: %[[B:.*]] = arith.constant -715827883 : i32
// CHECK-DAG: %[[Z:.*]] = arith.constant 0 : i32
// CHECK: return %[[A]], %[[B]], %[[Z]]
func.func @floor_division() -> (i32, i32, i32) {
  %m7 = arith.constant -7 : i32
  %min = arith.constant -2147483648 : i32
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %a = arith.floordivsi %m7, %c2 : i32
  %b = arith.floordivsi %min, %c3 : i32
  %z = arith.divsi %m7, %c0 : i32
  return %a, %b, %z : i32, i32, i32
}

// Offsets merge and wrap, and the promise of no overflow goes.
// CHECK-LABEL: @offsets
// CHECK-NEXT: %[[C:.*]] = arith.constant -56 : i8
// CHECK-NEXT: %b = arith.addi %x, %[[C]] : i8
// CHECK-NEXT: return %b
func.func @offsets(%x: i8) -> i8 {
  %c = arith.constant 100 : i8
  %a = arith.addi %c, %x overflow<nsw> : i8
  %b = arith.addi %a, %c overflow<nsw> : i8
  return %b : i8
}

// CHECK-LABEL: @vector_factors
// CHECK-NEXT: %[[C:.*]] = arith.constant dense<9> : vector<4xi32>
// CHECK-NEXT: %b = arith.muli %x, %[[C]]
func.func @vector_factors(%x: vector<4xi32>) -> vector<4xi32> {
  %c = arith.constant dense<3> : vector<4xi32>
  %a = arith.muli %x, %c : vector<4xi32>
  %b = arith.muli %c, %a : vector<4xi32>
  return %b : vector<4xi32>
}

// CHECK-LABEL: @cancel
// CHECK-NEXT: return %x, %x, %x
func.func @cancel(%x: i32, %y: i32) -> (i32, i32, i32) {
  %d = arith.subi %x, %y : i32
  %a = arith.addi %y, %d : i32
  %e = arith.xori %x, %y : i32
  %b = arith.xori %e, %y : i32
  %w = arith.extsi %x : i32 to i64
  %c = arith.trunci %w : i64 to i32
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: @negated_test
// CHECK: %[[T:.*]] = arith.cmpi sle, %x, %c : i32
// CHECK-NEXT: %r = arith.extui %[[T]] : i1 to i32
func.func @negated_test(%x: i32) -> i32 {
  %c = arith.constant 5 : i32
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %t = arith.cmpi slt, %c, %x : i32
  %r = arith.select %t, %zero, %one : i32
  return %r : i32
}

// Each of these looks like an identity, and is not one.
// CHECK-LABEL: @lookalikes
// CHECK: arith.muli
// CHECK: arith.divsi
// CHECK: arith.mulf
// CHECK: arith.addf
// CHECK: arith.addf
// CHECK: arith.subf
// CHECK: arith.truncf
// CHECK: arith.extf
// CHECK: arith.index_cast
// CHECK: arith.index_cast
func.func @lookalikes(%n: i8, %x: f32, %i: index) -> (i8, f32, f32, f32, f32, index) {
  %two = arith.constant 2 : i8
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %double = arith.muli %n, %two : i8
  %a = arith.divsi %double, %two : i8
  %b = arith.mulf %x, %zero : f32
  %c = arith.addf %x, %zero : f32
  %next = arith.addf %x, %one : f32
  %d = arith.subf %next, %x : f32
  %half = arith.truncf %x : f32 to f16
  %e = arith.extf %half : f16 to f32
  %byte = arith.index_cast %i : index to i8
  %f = arith.index_cast %byte : i8 to index
  return %a, %b, %c, %d, %e, %f : i8, f32, f32, f32, f32, index
}

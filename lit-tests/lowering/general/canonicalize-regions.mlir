// RUN: terrace-opt %s --allow-unregistered-dialect --canonicalize --cse | FileCheck %s

// Ops that define each other are left as they are.
// CHECK-LABEL: module @cycle
// CHECK: %a = arith.xori %b, %k
// CHECK: %b = arith.xori %a, %k
module @cycle {
  %k = arith.constant 1 : i32
  %a = arith.xori %b, %k : i32
  %b = arith.xori %a, %k : i32
  "test.use"(%a) : (i32) -> ()
}

// An unknown op may be isolated, so it keeps its own constants.
// CHECK-LABEL: @unknown_region
// CHECK: "test.region"
// CHECK-NEXT: arith.constant 1 : i32
func.func @unknown_region() -> i32 {
  %outer = arith.constant 1 : i32
  "test.region"() ({
    %inner = arith.constant 1 : i32
    "test.use"(%inner) : (i32) -> ()
  }) : () -> ()
  return %outer : i32
}

// Constants go to the entry block. Neither branch dominates the other.
// CHECK-LABEL: @branches
// CHECK-NEXT: %[[C:.*]] = arith.constant 3 : i32
// CHECK: %left = arith.muli %x, %[[C]]
// CHECK: %right = arith.muli %x, %[[C]]
func.func @branches(%x: i32) -> i32 {
  "test.branch"()[^left, ^right] : () -> ()
^left:
  %c = arith.constant 3 : i32
  %left = arith.muli %x, %c : i32
  return %left : i32
^right:
  %d = arith.constant 3 : i32
  %right = arith.muli %x, %d : i32
  return %right : i32
}

// A vector too long to hold is not computed with.
// CHECK-LABEL: @long_vector
// CHECK: arith.divsi
func.func @long_vector() -> vector<4000000000xi32> {
  %c = arith.constant dense<3> : vector<4000000000xi32>
  %r = arith.divsi %c, %c : vector<4000000000xi32>
  return %r : vector<4000000000xi32>
}

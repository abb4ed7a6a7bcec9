// RUN: terrace-opt %s --guard-undefined | FileCheck %s
// RUN: terrace-opt %s --guard-undefined > %t.mlir
// DEFINE: %{edges} = --entry edges --input -128 --input -1 --input 0 --input 300
// RUN: terrace-run %t.mlir --target interp %{edges} | FileCheck %s --check-prefix EDGES
// RUN: terrace-run %s --check %{edges} | FileCheck %s --check-prefix EDGES

// EDGES:      i8 = -128
// EDGES-NEXT: i8 = 0
// EDGES-NEXT: i8 = -128
// EDGES-NEXT: i8 = 0
// EDGES-NEXT: i8 = -1
// EDGES-NEXT: i8 = 127

// CHECK-LABEL: @edges
// CHECK:       %[[DIVISOR:.*]] = arith.select %{{.*}}, %{{.*}}, %minus_one
// CHECK-NEXT:  arith.divsi %least, %[[DIVISOR]]
// CHECK:       %[[AMOUNT:.*]] = arith.minui %minus_one
// CHECK-NEXT:  arith.shli %least, %[[AMOUNT]]
// CHECK:       %[[IN_RANGE:.*]] = arith.select %{{.*}}, %{{.*}}, %float
// CHECK-NEXT:  arith.fptosi %[[IN_RANGE]]
func.func @edges(%least: i8, %minus_one: i8, %zero: i8, %float: f32) -> (i8, i8, i8, i8, i8, i8) {
  %overflowed = arith.divsi %least, %minus_one : i8
  %by_zero = arith.divui %least, %zero : i8
  %remainder = arith.remsi %least, %zero : i8
  %left = arith.shli %least, %minus_one : i8
  %right = arith.shrsi %least, %minus_one : i8
  %saturated = arith.fptosi %float : f32 to i8
  return %overflowed, %by_zero, %remainder, %left, %right, %saturated : i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @safe_constants
// CHECK-NOT:   {{select|minui}}
// CHECK:       return
func.func @safe_constants(%x: vector<2xi8>) -> vector<2xi8> {
  %amounts = arith.constant dense<[1, 7]> : vector<2xi8>
  %all_ones = arith.constant dense<-1> : vector<2xi8>
  %quotient = arith.divsi %x, %amounts : vector<2xi8>
  %shifted = arith.shrui %quotient, %amounts : vector<2xi8>
  %remainder = arith.remui %shifted, %all_ones : vector<2xi8>
  return %remainder : vector<2xi8>
}

// CHECK-LABEL: @one_unsafe_lane
// CHECK:       arith.select
func.func @one_unsafe_lane(%x: vector<2xi8>) -> vector<2xi8> {
  %divisors = arith.constant dense<[3, -1]> : vector<2xi8>
  %quotient = arith.divsi %x, %divisors : vector<2xi8>
  return %quotient : vector<2xi8>
}

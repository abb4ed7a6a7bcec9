// RUN: terrace-opt %s --bounds-checks | FileCheck %s
// DEFINE: %{run} = terrace-run %s --bounds-checks --input '[[1,2,3],[4,5,6]]'

// The second axis is checked for itself, though its neighbour's elements lie beyond it.
// RUN: %{run} --entry element --input 2 --check | FileCheck %s --check-prefix FINE
// RUN: not %{run} --entry element --input 3 2>&1 | FileCheck %s --check-prefix ELEMENT
// RUN: not %{run} --entry element --input -9223372036854775808 2>&1 | FileCheck %s --check-prefix LEAST
// FINE: i32 = 3
// LEAST: found [0, -9223372036854775808]
// CHECK-LABEL: @element
// CHECK:       %[[SAFE:.*]] = tir.holds [
// CHECK:       rt.check %[[SAFE]] else IndexError
// CHECK-NEXT:  tir.load
func.func @element(%a: !tir.buffer<[2, 3], i32>, %j: index) -> i32 {
  // ELEMENT:      error: out of range in %a: expected an index within [2, 3], found [0, 3]
  // ELEMENT-NEXT: bounds-checks.mlir:[[#@LINE+1]]:
  %x = tir.load %a[0, %j]
  return %x : i32
}

// RUN: %{run} --entry guarded --input -5 --input 0 --check
// RUN: not %{run} --entry guarded --input 3 --input 0 2>&1 | FileCheck %s --check-prefix ELEMENT_3
// ELEMENT_3: found [1, 3]
func.func @guarded(%a: !tir.buffer<[2, 3], i32>, %j: index, %otherwise: i32) -> i32 {
  %x = tir.load %a[1, %j] if [%j >= 0] else %otherwise
  return %x : i32
}

// Only the lanes that are on count.
// RUN: %{run} --entry row --input -1 --input '[0,1,1,1]' --check
// RUN: %{run} --entry row --input 99 --input '[0,0,0,0]' --check
// RUN: not %{run} --entry row --input 0 --input '[0,1,0,1]' 2>&1 | FileCheck %s --check-prefix ELEMENT_3
func.func @row(%a: !tir.buffer<[2, 3], i32>, %j: index, %on: !tir.buffer<[4], i1>, %out: !tir.buffer<[4], i32>) {
  %mask = tir.vload %on[0] : vector<4xi1>
  %x = tir.vload %a[1, %j] mask %mask : vector<4xi32>
  tir.vstore %x, %out[0]
  return
}

// RUN: %{run} --entry scattered --input '[-3,2]' --check
// RUN: not %{run} --entry scattered --input '[0,-4]' 2>&1 | FileCheck %s --check-prefix SCATTERED
// SCATTERED: error: out of range in %a: expected a position within its 6 elements, found -1
func.func @scattered(%a: !tir.buffer<[2, 3], i32>, %where: !tir.buffer<[2], index>) {
  %offsets = tir.vload %where[0] : vector<2xindex>
  %zeros = arith.constant dense<0> : vector<2xi32>
  tir.scatter %zeros, %a[1, 0] offsets %offsets
  return
}

// RUN: %{run} --entry viewed --input 4 --check
// RUN: not %{run} --entry viewed --input 5 2>&1 | FileCheck %s --check-prefix VIEWED
// VIEWED: error: out of range in %a: expected a view within its 6 elements, found 5 to 7
func.func @viewed(%a: !tir.buffer<[2, 3], i32>, %start: index) -> i32 {
  %pair = tir.view %a at %start : !tir.buffer<[2], i32>
  %x = tir.load %pair[1]
  return %x : i32
}

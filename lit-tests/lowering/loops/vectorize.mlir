// RUN: terrace-opt %s --vectorize-loops | FileCheck %s
// RUN: %each-step %s --entry strides --input '[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15]' > %t
// RUN: %each-step %s --entry masks --input '[1,5,3,7]' >> %t
// RUN: %each-step %s --entry casts --input '[-1.5,2.5,3.75,-0.25]' --input '[1,2,3]' >> %t
// RUN: %each-step %s --entry indices --input '[3,0,2]' --input '[10,20,30,40]' >> %t
// RUN: %each-step %s --entry fill --dim n=10 --input 0 --input '[]' >> %t
// RUN: %each-step %s --entry fused --input '[[1,2,3],[4,5,6]]' >> %t
// RUN: %each-step %s --entry private --input '[[1,2,3],[4,5,6]]' >> %t
// RUN: %each-step %s --entry branches --input '[2,-1,0,9]' --input '[10,20,30]' >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t
// RUN: terrace-opt %s --vectorize-loops | not terrace-run - --target interp --entry branches \
// RUN:   --input '[2,-1,0,1]' --input '[10,0,30]' 2>&1 | FileCheck %s --check-prefix=ASSERT

// CHECK-LABEL: func.func @strides(
// CHECK:         %a = tir.gather %x[0] offsets %{{.*}} : vector<4xf32>
// CHECK-NEXT:    tir.vstore %a, %y[0, 0]
// CHECK-NEXT:    %[[ROW:.*]] = tir.vload %x[12] : vector<4xf32>
// CHECK-NEXT:    %b = tir.shuffle %[[ROW]], %[[ROW]] [3, 2, 1, 0]
// CHECK:         %c = tir.load %x[5]
// CHECK-NEXT:    tir.broadcast %c : vector<4xf32>
// CHECK:         tir.scatter %b, %z[0, 1] offsets
// RESULT:      f32[3, 4] = [ [0, 3, 6, 9], [15, 14, 13, 12], [5, 5, 5, 5] ]
// RESULT-NEXT: f32[4, 2] = [ [0, 15], [0, 14], [0, 13], [0, 12] ]
func.func @strides(%x: !tir.buffer<[16], f32>, %y: !tir.buffer<[3, 4], f32>, %z: !tir.buffer<[4, 2], f32>) {
  tir.for vector %i : 4 {
    %a = tir.load %x[%i * 3]
    tir.store %a, %y[0, %i]
    %b = tir.load %x[15 - %i]
    tir.store %b, %y[1, %i]
    %c = tir.load %x[5]
    tir.store %c, %y[2, %i]
    tir.store %b, %z[%i, 1]
  }
  return
}

// CHECK-LABEL: func.func @masks(
// CHECK:         %small = arith.cmpi slt, %a, %{{.*}} : vector<4xi32>
// RESULT-NEXT: i32[4] = [1, 0, 1, 0]
// RESULT-NEXT: ui8[4] = [200, 0, 200, 0]
// RESULT-NEXT: f16[4] = [0.5, 0, 0.5, 0]
// RESULT-NEXT: f64[4] = [0.25, 0, 0.25, 0]
// RESULT-NEXT: i1[4] = [{{1|true}}, {{0|false}}, {{1|true}}, {{0|false}}]
func.func @masks(%x: !tir.buffer<[4], i32>, %ints: !tir.buffer<[4], i32>, %bytes: !tir.buffer<[4], ui8>,
                 %halves: !tir.buffer<[4], f16>, %doubles: !tir.buffer<[4], f64>, %bits: !tir.buffer<[4], i1>) {
  tir.for vector %i : 4 {
    %four = arith.constant 4 : i32
    %a = tir.load %x[%i]
    %small = arith.cmpi slt, %a, %four : i32
    %int = arith.extui %small : i1 to i32
    tir.store %int, %ints[%i]
    %old_byte = tir.load %bytes[%i]
    %new_byte = arith.constant 200 : i8
    %byte = arith.select %small, %new_byte, %old_byte : i8
    tir.store %byte, %bytes[%i]
    %old_half = tir.load %halves[%i]
    %new_half = arith.constant 0.5 : f16
    %half = arith.select %small, %new_half, %old_half : f16
    tir.store %half, %halves[%i]
    %old_double = tir.load %doubles[%i]
    %new_double = arith.constant 0.25 : f64
    %double = arith.select %small, %new_double, %old_double : f64
    tir.store %double, %doubles[%i]
    tir.store %small, %bits[%i]
  }
  return
}

// RESULT-NEXT: i64[4] = [-1, 2, 3, 0]
// RESULT-NEXT: f16[2] = [2.5, 3]
func.func @casts(%x: !tir.buffer<[4], f32>, %h: !tir.buffer<[3], f16>,
                 %y: !tir.buffer<[4], i64>, %g: !tir.buffer<[2], f16>) {
  tir.for vector %i : 4 {
    %a = tir.load %x[%i]
    %b = arith.fptosi %a : f32 to i32
    %c = arith.extsi %b : i32 to i64
    tir.store %c, %y[%i]
  }
  tir.for vector %i : 2 {
    %floor = arith.constant 2.5 : f16
    %a = tir.load %h[%i + 1]
    %b = arith.maximumf %a, %floor : f16
    tir.store %b, %g[%i]
  }
  return
}

// CHECK-LABEL: func.func @indices(
// CHECK:         %j = tir.vload %at[0] : vector<3xindex>
// CHECK-NEXT:    %a = tir.gather %x[0] offsets %j : vector<3xi65>
// RESULT-NEXT: index[4] = [2, 3, 0, 1]
// RESULT-NEXT: i65[3] = [40, 10, 30]
func.func @indices(%at: !tir.buffer<[3], index>, %x: !tir.buffer<[4], i65>,
                   %turned: !tir.buffer<[4], index>, %y: !tir.buffer<[3], i65>) {
  tir.for vector %i : 2 to 6 {
    %remainder = tir.index %i mod 4
    tir.store %remainder, %turned[%i - 2]
  }
  tir.for vector %i : 3 {
    %j = tir.load %at[%i]
    %a = tir.load %x[%j]
    tir.store %a, %y[%i]
  }
  return
}

// Nothing past the end is touched, and what all lanes share is read only if one of them is on.
// CHECK-LABEL: func.func @fill(
// CHECK:         %[[MASK:.*]] = arith.cmpi sge, %{{.*}} : vector<16xi32>
// CHECK:         tir.vstore %{{.*}}, %y[0] mask %[[MASK]]
// CHECK:         %[[ANY:.*]] = tir.reduce or
// CHECK-NEXT:    tir.if %[[ANY]] {
// CHECK-NEXT:      %first = tir.load %x[0]
// RESULT-NEXT: index[10] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
func.func @fill(%offset: index, %x: !tir.buffer<[m], index>, %y: !tir.buffer<[n], index>) {
  tir.for vector %i : 16 {
    tir.if [%i < n] {
      %value = tir.index %i + %offset
      tir.store %value, %y[%i]
      tir.if [%i < m] {
        %first = tir.load %x[0]
        tir.store %first, %y[%i]
      }
    }
  }
  return
}

// Under a fused loop the lanes are side by side although they cross rows.
// CHECK-LABEL: func.func @fused(
// CHECK:         %a = tir.vload %x_flat[%o * 4] mask
// CHECK:         tir.vstore %b, %y_flat[%o * 4] mask
// RESULT-NEXT: i32[2, 3] = [ [2, 4, 6], [8, 10, 12] ]
func.func @fused(%x: !tir.buffer<[m, n], i32>, %y: !tir.buffer<[m, n], i32>) {
  tir.for %o : (m * n + 3) floordiv 4 {
    tir.for vector %i : 4 assume_independent {
      tir.if [%o * 4 + %i < m * n] {
        %a = tir.load %x[(%o * 4 + %i) floordiv n, (%o * 4 + %i) mod n]
        %b = arith.addi %a, %a : i32
        tir.store %b, %y[(%o * 4 + %i) floordiv n, (%o * 4 + %i) mod n]
      }
    }
  }
  return
}

// CHECK-LABEL: func.func @private(
// CHECK-NEXT:    %sum = tir.alloc : !tir.buffer<[3], i32, scope = local>
// CHECK:         tir.for %k : m {
// CHECK-NEXT:      %a = tir.vload %x[%k, 0] : vector<3xi32>
// RESULT-NEXT: i32[3] = [5, 7, 9]
func.func @private(%x: !tir.buffer<[m, 3], i32>, %y: !tir.buffer<[3], i32>) {
  tir.for vector %j : 3 {
    %sum = tir.alloc : !tir.buffer<[], i32, scope = local>
    %zero = arith.constant 0 : i32
    tir.store %zero, %sum[]
    tir.for %k : m {
      %a = tir.load %x[%k, %j]
      %old = tir.load %sum[]
      %new = arith.addi %old, %a : i32
      tir.store %new, %sum[]
      tir.prefetch %x[%k + 1, %j]
    }
    %total = tir.load %sum[]
    tir.store %total, %y[%j]
  }
  return
}

// CHECK-LABEL: func.func @branches(
// CHECK:         tir.gather %x[0] offsets %j mask %inside
// CHECK:         tir.assert
// CHECK:         %found = arith.select %inside
// RESULT-NEXT: i32[4] = [30, -1, 10, -1]
// ASSERT: no zeros
func.func @branches(%at: !tir.buffer<[4], index>, %x: !tir.buffer<[n], i32>, %y: !tir.buffer<[4], i32>) {
  tir.for vector %i : 4 {
    %j = tir.load %at[%i]
    %inside = tir.holds [%j >= 0, %j < n]
    %found = tir.if %inside -> (i32) {
      %zero = arith.constant 0 : i32
      %a = tir.load %x[%j]
      %is_set = arith.cmpi ne, %a, %zero : i32
      tir.assert %is_set, "no zeros"
      tir.yield %a
    } else {
      %none = arith.constant -1 : i32
      tir.yield %none
    }
    tir.store %found, %y[%i]
  }
  return
}

// RUN: terrace-opt %s --vectorize-loops --unroll-loops --split-gathers | FileCheck %s --implicit-check-not=tir.gather
// RUN: %each-step %s --entry square > %t
// RUN: %each-step %s --entry halves >> %t
// RUN: %each-step %s --entry by_stores >> %t
// RUN: %each-step %s --entry overlapping --input '[[1,2,3,4],[5,6,7,8],[9,10,11,12],[13,14,15,16]]' >> %t
// RUN: %each-step %s --entry narrow --input '[0,1,2,3,4,5,6,7,8,9]' >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t

// Element [i, j] of the input is 10 i + j.
func.func private @number(%x: !tir.buffer<[m, n], f32>) {
  tir.for %i : m {
    tir.for %j : n {
      %index = tir.index %i * 10 + %j
      %int = arith.index_cast %index : index to i32
      %float = arith.sitofp %int : i32 to f32
      tir.store %float, %x[%i, %j]
    }
  }
  return
}

// CHECK-LABEL:    func.func @square(
// CHECK-COUNT-8:    tir.vload %x_flat[{{[0-9]+}}] : vector<8xf32>
// CHECK-COUNT-24:   tir.shuffle
// CHECK-NEXT:       tir.vstore %a, %y[0, 0]
// RESULT: f32[8, 8] = [ [0, 10, 20, 30, 40, 50, 60, 70], [1, 11, 21, 31, 41, 51, 61, 71],
// RESULT-SAME: [6, 16, 26, 36, 46, 56, 66, 76], [7, 17, 27, 37, 47, 57, 67, 77] ]
func.func @square(%y: !tir.buffer<[8, 8], f32> {tir.result}) {
  %x = tir.alloc : !tir.buffer<[8, 9], f32>
  tir.call @number(%x)
  tir.for unroll %i : 8 {
    tir.for vector %j : 8 {
      %a = tir.load %x[%j, %i]
      tir.store %a, %y[%i, %j]
    }
  }
  return
}

// The tile need not be square, nor its height a power of two.
// CHECK-LABEL:    func.func @halves(
// CHECK-COUNT-6:    tir.vload %h_flat[{{[0-9]+}}] : vector<4xf16>
// RESULT-NEXT: f16[4, 6] = [ [0, 10, 20, 30, 40, 50], [1, 11, 21, 31, 41, 51], [2, 12, 22, 32, 42, 52], [3, 13, 23, 33, 43, 53] ]
func.func @halves(%y: !tir.buffer<[4, 6], f16> {tir.result}) {
  %x = tir.alloc : !tir.buffer<[6, 4], f32>
  %h = tir.alloc : !tir.buffer<[6, 4], f16>
  tir.call @number(%x)
  tir.for %i : 6 {
    tir.for %j : 4 {
      %a = tir.load %x[%i, %j]
      %b = arith.truncf %a : f32 to f16
      tir.store %b, %h[%i, %j]
    }
  }
  tir.for vector %j : 6 {
    tir.for unroll %i : 4 {
      %a = tir.load %h[%j, %i]
      tir.store %a, %y[%i, %j]
    }
  }
  return
}

// CHECK-LABEL:    func.func @by_stores(
// CHECK-NOT:        tir.scatter
// CHECK-COUNT-5:    tir.vstore %{{.*}}, %y_flat[{{[0-9]+}}]
// RESULT-NEXT: f32[5, 4] = [ [0, 10, 20, 30], [1, 11, 21, 31], [2, 12, 22, 32], [3, 13, 23, 33], [4, 14, 24, 34] ]
func.func @by_stores(%y: !tir.buffer<[5, 4], f32> {tir.result}) {
  %x = tir.alloc : !tir.buffer<[4, 5], f32>
  tir.call @number(%x)
  tir.for unroll %i : 4 {
    tir.for vector %j : 5 {
      %a = tir.load %x[%i, %j]
      tir.store %a, %y[%j, %i]
    }
  }
  return
}

// Scatters that overlap keep their order, though two that interleave are one store. A gather does not pass a store to its buffer.
// CHECK-LABEL:    func.func @overlapping(
// CHECK:            tir.scatter
// CHECK:            tir.vstore {{.*}} %y
// CHECK:            tir.scatter
// CHECK-COUNT-4:    tir.gather
// RESULT-NEXT: i32[4, 4] = [ [1, 1, 1, 1], [5, 5, 5, 5], [9, 9, 9, 9], [13, 13, 13, 13] ]
// RESULT-NEXT: i32[10] = [1, 5, 9, 13, 10, 14, 11, 15, 12, 16]
func.func @overlapping(%x: !tir.buffer<[4, 4], i32>, %y: !tir.buffer<[10], i32>) {
  tir.for unroll %i : 4 {
    tir.for vector %j : 4 {
      %a = tir.load %x[%i, %j]
      tir.store %a, %y[%j * 2 + %i]
    }
  }
  tir.for unroll %i : 4 {
    tir.for vector %j : 4 {
      %a = tir.load %x[%j, %i]
      tir.store %a, %x[%j, min(%i + 1, 3)]
    }
  }
  return
}

// CHECK-LABEL:    func.func @narrow(
// CHECK:            tir.load %x[9]
// CHECK-NEXT:       %a = tir.pack
// RESULT-NEXT: f16[4] = [0, 3, 6, 9]
func.func @narrow(%x: !tir.buffer<[10], f16>, %y: !tir.buffer<[4], f16>) {
  tir.for vector %i : 4 {
    %a = tir.load %x[%i * 3]
    tir.store %a, %y[%i]
  }
  return
}

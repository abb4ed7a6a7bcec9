// Constants keep their exact bits, as scalars, in vectors and as constant data.
// RUN: %every-target %s | FileCheck %s

// CHECK:      f16[3] = [inf, -inf, nan]
// CHECK-NEXT: f32[3] = [inf, -inf, nan]
// CHECK-NEXT: f64[3] = [inf, -inf, nan]
// CHECK-NEXT: i32[1] = [1065353217]
// CHECK-NEXT: i64[1] = [4614256656552045848]
// CHECK-NEXT: ui128[2] = [1267650600228229401496703205377, 1267650600228229401496703205377]
func.func @literals(%halves: !tir.buffer<[3], f16>, %singles: !tir.buffer<[3], f32>, %doubles: !tir.buffer<[3], f64>,
                    %word: !tir.buffer<[1], i32>, %long: !tir.buffer<[1], i64>, %wide: !tir.buffer<[2], ui128>) {
  %h = arith.constant dense<[0x7C00, 0xFC00, 0x7E00]> : vector<3xf16>
  tir.vstore %h, %halves[0]
  %infinity = arith.constant 0x7F800000 : f32
  %negative = arith.constant 0xFF800000 : f32
  %nan = arith.constant 0x7FC00000 : f32
  tir.store %infinity, %singles[0]
  tir.store %negative, %singles[1]
  tir.store %nan, %singles[2]
  %d = tir.constant dense<[0x7FF0000000000000, 0xFFF0000000000000, 0x7FF8000000000000]> : tensor<3xf64>
  tir.for %i : 3 {
    %x = tir.load %d[%i]
    tir.store %x, %doubles[%i]
  }

  // Through memory, so that no folder sees the bitcasts.
  %near_one = arith.constant 1.00000012 : f32
  %pi = arith.constant 3.141592653589793 : f64
  %big = arith.constant 1267650600228229401496703205377 : i128
  %data = tir.constant dense<[0, 1267650600228229401496703205377]> : tensor<2xui128>
  %single = tir.alloc : !tir.buffer<[1], f32>
  %double = tir.alloc : !tir.buffer<[1], f64>
  tir.store %near_one, %single[0]
  tir.store %pi, %double[0]
  %s = tir.load %single[0]
  %p = tir.load %double[0]
  %s_bits = arith.bitcast %s : f32 to i32
  %p_bits = arith.bitcast %p : f64 to i64
  tir.store %s_bits, %word[0]
  tir.store %p_bits, %long[0]
  tir.store %big, %wide[0]
  %stored = tir.load %data[1]
  tir.store %stored, %wide[1]
  return
}

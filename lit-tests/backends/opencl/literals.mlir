// Constants keep their exact bits in a kernel, and a buffer of rank zero reaches the caller.
// RUN: terrace-run %s --target opencl | FileCheck %s
// RUN: %mock-cuda terrace-run %s --target cuda | FileCheck %s
// RUN: terrace-compile %s --target cuda --emit asm | grep "st\.global\.v2\..64" | count 3

// CHECK:      f16[3] = [inf, -inf, nan]
// CHECK-NEXT: f32[4] = [inf, -inf, nan, 1.0000001]
// CHECK-NEXT: f64[4] = [inf, -inf, nan, 3.141592653589793]
// CHECK-NEXT: i64[2] = [-9223372036854775808, -2147483648]
// CHECK-NEXT: i32{{.*}} = -2147483648
func.func @literals(%halves: !tir.buffer<[3], f16>, %singles: !tir.buffer<[4], f32>, %doubles: !tir.buffer<[4], f64>,
                    %longs: !tir.buffer<[2], i64>, %word: !tir.buffer<[], i32>) {
  simt.launch "all" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %h = arith.constant dense<[0x7C00, 0xFC00, 0x7E00]> : vector<3xf16>
    tir.vstore %h, %halves[0]
    %s = arith.constant dense<[0x7F800000, 0xFF800000, 0x7FC00000, 0x3F800001]> : vector<4xf32>
    tir.vstore %s, %singles[0]
    %d = arith.constant dense<[0x7FF0000000000000, 0xFFF0000000000000, 0x7FF8000000000000, 0x400921FB54442D18]> : vector<4xf64>
    tir.vstore %d, %doubles[0]
    %l = arith.constant dense<[-9223372036854775808, -2147483648]> : vector<2xi64>
    tir.vstore %l, %longs[0]
    %w = arith.constant -2147483648 : i32
    tir.store %w, %word[]
  }
  return
}

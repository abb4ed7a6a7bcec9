// RUN: terrace-opt %s --split-input-file --verify-diagnostics --lower-numbers --canonicalize | FileCheck %s

// A buffer keeps the sign. A product is no wider than it has to be, and a sum that wraps is not widened.
// CHECK:      @scale(%a: !tir.buffer<[1], ui16>, %by: i16) -> i16
// CHECK:      arith.muli {{.*}} : i32
// CHECK-NEXT: arith.shrui
// CHECK-NEXT: arith.trunci
// CHECK-NEXT: arith.addi {{.*}} : i16
func.func @scale(%a: !tir.buffer<[1], !hls.ufixed<16, 8>>, %by: !hls.ufixed<16, 8>) -> !hls.ufixed<16, 8> {
  %x = tir.load %a[0]
  %product = hls.mul %x, %by : !hls.ufixed<16, 8>
  %sum = hls.add %product, %x : !hls.ufixed<16, 8>
  return %sum : !hls.ufixed<16, 8>
}

// -----

func.func @least(%x: !hls.ufixed<8, 0>) -> !te.tensor<[], !hls.ufixed<8, 0>> {
  // expected-error @+1 {{run `te-to-tir` first}}
  %y = te.compute "y" [] min [%k : 2] : !hls.ufixed<8, 0> {
    te.yield %x
  }
  return %y : !te.tensor<[], !hls.ufixed<8, 0>>
}

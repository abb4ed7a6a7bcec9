// RUN: terrace-opt %s --reduce-lanes --check-each --random exact | FileCheck %s

// CHECK-LABEL: @sums
// CHECK:      tir.reduce sum
// CHECK:      tir.for %in_order : 8
// CHECK-NOT:  tir.reduce
func.func @sums(%x: !tir.buffer<[9], f32>, %out: !tir.buffer<[2], f32>) {
  %parts = tir.alloc : !tir.buffer<[9], f32>
  tir.for %i : 9 {
    %part = tir.load %x[%i]
    tir.store %part, %parts[%i]
  }
  tir.for %any_order : 1 to 9 {
    %part = tir.load %parts[%any_order]
    %total = tir.load %out[0]
    %sum = arith.addf %total, %part fastmath<reassoc> : f32
    tir.store %sum, %out[0]
  }
  tir.for %in_order : 8 {
    %part = tir.load %parts[%in_order]
    %total = tir.load %out[1]
    %sum = arith.addf %total, %part : f32
    tir.store %sum, %out[1]
  }
  return
}

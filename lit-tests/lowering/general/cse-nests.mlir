// RUN: terrace-opt %s --cse | FileCheck %s

// A write at the bottom of a nest keeps every level, and separates the reads around it.
// CHECK-LABEL: @deep_write
// CHECK: %a = tir.load
// CHECK-COUNT-3: tir.for
// CHECK: %b = tir.load
// CHECK-NEXT: return %a, %b
func.func @deep_write(%m: !tir.buffer<[2], i32>, %x: i32) -> (i32, i32) {
  %a = tir.load %m[0]
  tir.for %i : 2 {
    tir.for %j : 2 {
      tir.for %k : 2 {
        tir.store %x, %m[%k]
      }
    }
  }
  %b = tir.load %m[0]
  return %a, %b : i32, i32
}

// CHECK-LABEL: @deep_read
// CHECK-NEXT: %a = tir.load
// CHECK-NEXT: return %a, %a
func.func @deep_read(%m: !tir.buffer<[2], i32>) -> (i32, i32) {
  %a = tir.load %m[0]
  tir.for %i : 2 {
    tir.for %j : 2 {
      %unused = tir.load %m[%j]
    }
  }
  %b = tir.load %m[0]
  return %a, %b : i32, i32
}

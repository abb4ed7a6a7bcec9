// RUN: terrace-opt %s --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @casts
// CHECK-NEXT: %kept = builtin.unrealized_conversion_cast %x : i64 to f64
// CHECK-NEXT: return %x, %kept
func.func @casts(%x: i64) -> (i64, f64) {
  %low, %high = builtin.unrealized_conversion_cast %x : i64 to i32, i32
  %back = builtin.unrealized_conversion_cast %low, %high : i32, i32 to i64
  %kept = builtin.unrealized_conversion_cast %back : i64 to f64
  return %back, %kept : i64, f64
}

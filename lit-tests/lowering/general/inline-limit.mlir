// RUN: terrace-opt %s --inline=max-ops=5 --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @caller
// CHECK-NEXT: arith.addi
// CHECK-NEXT: call @double
// CHECK: func.func private @double
func.func @caller(%x: i32) -> i32 {
  %a = func.call @double(%x) : (i32) -> i32
  // expected-warning @+1 {{@double is not inlined: its caller would pass max-ops=5}}
  %b = func.call @double(%a) : (i32) -> i32
  return %b : i32
}
func.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

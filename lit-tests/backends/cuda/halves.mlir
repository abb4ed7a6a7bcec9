// CUDA computes f16 with its own instructions and with estimates of f32, and still rounds as the interpreter does.
// RUN: terrace-compile %s --target cuda:sm_80 --emit asm | FileCheck %s
// RUN: %mock-cuda terrace-run %s --target cuda --entry quotient --dim m=40,n=64 --check
// RUN: %mock-cuda terrace-run %s --target cuda --entry quotient --check \
// RUN:   --input '[0, -0.0, 1, 6e-8, 65504, inf, nan]' --input '[0, -0.0, 2, 3, 6e-8, 65504, -inf, nan]'
// RUN: %mock-cuda terrace-run %s --target cuda --entry inverse --dim n=999 --check
// RUN: %mock-cuda terrace-run %s --target cuda --entry exp --dim n=999 --check

// CHECK-LABEL: .entry quotient
// CHECK-NOT: div.rn
// CHECK: rcp.approx.ftz.f32
func.func @quotient(%a: !te.tensor<[m], f16>, %b: !te.tensor<[n], f16>) -> !te.tensor<[m, n], f16> {
  %c = te.compute "c" [%i : m, %j : n] : f16 {
    %x = te.read %a[%i]
    %y = te.read %b[%j]
    %q = arith.divf %x, %y : f16
    te.yield %q
  }
  return %c : !te.tensor<[m, n], f16>
}

func.func @inverse(%a: !te.tensor<[n], f16>) -> !te.tensor<[n], f16> {
  %c = te.compute "c" [%i : n] : f16 {
    %one = arith.constant 1.0 : f16
    %x = te.read %a[%i]
    %q = arith.divf %one, %x : f16
    te.yield %q
  }
  return %c : !te.tensor<[n], f16>
}

// CHECK-LABEL: .entry exp
// CHECK: ex2.approx.ftz.f32
func.func @exp(%a: !te.tensor<[n], f16>) -> !te.tensor<[n], f16> {
  %c = te.compute "c" [%i : n] : f16 {
    %x = te.read %a[%i]
    %y = math.exp %x : f16
    te.yield %y
  }
  return %c : !te.tensor<[n], f16>
}

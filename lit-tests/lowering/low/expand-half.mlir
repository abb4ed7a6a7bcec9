// RUN: terrace-opt %s --target llvm:x86-64-v3 --expand-half | FileCheck %s
// RUN: terrace-opt %s --target llvm:x86-64 --expand-half > %t.mlir
// RUN: not grep -E '(extf|truncf).*f16' %t.mlir

// No CPU calls the C compiler's library for a conversion, which may lack it.
// RUN: terrace-compile %s --target llvm:x86-64 --emit asm | not grep -E '__(trunc|extend|gnu_)'
// RUN: terrace-compile %s --target llvm:x86-64-v3 --emit asm | not grep -E '__(trunc|extend|gnu_)'
// RUN: terrace-compile %s --target llvm:aarch64 --emit asm | not grep -E '__(trunc|extend|gnu_)'

// RUN: terrace-run %t.mlir --target interp --entry each_op --input 2048 --input 1 | FileCheck %s --check-prefix EACH
// RUN: terrace-run %s --check --entry each_op --input 2048 --input 1 | FileCheck %s --check-prefix EACH
// EACH: f16 = 2048
// CHECK-LABEL: @each_op
// CHECK:       %[[SUM:.*]] = arith.addf %{{.*}} : f32
// CHECK-NEXT:  %once = arith.truncf %[[SUM]] : f32 to f16
// CHECK-NEXT:  arith.extf %once : f16 to f32
func.func @each_op(%x: f16, %y: f16) -> f16 {
  %once = arith.addf %x, %y : f16
  %twice = arith.addf %once, %y : f16
  return %twice : f16
}

// Each input lies just above a tie, onto which rounding to f32 first would put it.
// DEFINE: %{ties} = --entry one_rounding --input 2049.00000001 --input 257.000000001
// RUN: terrace-run %t.mlir --target interp %{ties} | FileCheck %s --check-prefix ONCE
// RUN: terrace-run %s --check %{ties} | FileCheck %s --check-prefix ONCE
// ONCE:      f16 = 2050
// ONCE-NEXT: bf16 = 258
// CHECK-LABEL: @one_rounding
// CHECK:       arith.truncf %x : f64 to f32
// CHECK:       %half = arith.truncf %{{.*}} : f32 to f16
// CHECK:       %brain = arith.bitcast %{{.*}} : i16 to bf16
func.func @one_rounding(%x: f64, %y: f64) -> (f16, bf16) {
  %half = arith.truncf %x : f64 to f16
  %brain = arith.truncf %y : f64 to bf16
  return %half, %brain : f16, bf16
}

// RUN: terrace-run %s --check --entry total
// CHECK-LABEL: @total
// CHECK:       tir.reduce sum %{{.*}} : f32
func.func @total(%a: !tir.buffer<[8], bf16>) -> bf16 {
  %x = tir.vload %a[0] : vector<8xbf16>
  %sum = tir.reduce sum %x : bf16
  return %sum : bf16
}

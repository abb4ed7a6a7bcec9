// RUN: terrace-opt %s --form-fma --target llvm:x86-64-v3 | FileCheck %s
// RUN: terrace-opt %s --form-fma --target llvm:x86-64 | FileCheck %s --check-prefix=PLAIN
// RUN: terrace-opt %s --form-fma --target llvm:x86-64-v3 \
// RUN:   | terrace-run - --target interp --entry sums --input 4097 --input -16785408 \
// RUN:   | FileCheck %s --check-prefix=RESULT

// PLAIN-NOT: math.fma

// 4097^2 is 16785409, which f32 rounds to 16785408. Both ops must allow the fusion that avoids it.
// CHECK-LABEL: func.func @sums(
// CHECK:         %fused = math.fma %a, %a, %c fastmath<contract> : f32
// CHECK-NOT:     math.fma
// RESULT:      f32 = 1
// RESULT-NEXT: f32 = 0
// RESULT-NEXT: f32 = 0
func.func @sums(%a: f32, %c: f32) -> (f32, f32, f32) {
  %loose = arith.mulf %a, %a fastmath<contract> : f32
  %strict = arith.mulf %a, %a : f32
  %fused = arith.addf %loose, %c fastmath<reassoc,contract> : f32
  %strict_sum = arith.addf %c, %loose : f32
  %strict_product = arith.addf %c, %strict fastmath<contract> : f32
  return %fused, %strict_sum, %strict_product : f32, f32, f32
}

// CHECK-LABEL: func.func private @halves(
// CHECK-NOT:     math.fma
func.func private @halves(%a: f16) -> f16 {
  %product = arith.mulf %a, %a fastmath<contract> : f16
  %sum = arith.addf %a, %product fastmath<contract> : f16
  return %sum : f16
}

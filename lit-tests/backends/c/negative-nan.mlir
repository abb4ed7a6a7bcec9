// GCC takes `exp2f` to be positive even when it is NaN, so rounding to f16 must not rely on `fabsf`.
// RUN: terrace-run %s --target c:x86-64 --schedule none --input '[-1023, 31745]' | FileCheck %s
// CHECK: [1, 1]
func.func @f(%bits: !te.tensor<[n], i16>) -> !te.tensor<[n], i1> {
  %y = te.compute "y" [%i : n] : i1 {
    %raw = te.read %bits[%i]
    %x = arith.bitcast %raw : i16 to f16
    %power = math.exp2 %x : f16
    %stays = math.isnan %power : f16
    te.yield %stays
  }
  return %y : !te.tensor<[n], i1>
}

// RUN: %round-trip %s | FileCheck %s
// RUN: terrace-opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

func.func @expressions(%i: index, %j: index, %b: !tir.buffer<[n], f32>) {
  // CHECK: %precedence = tir.index 7{{$}}
  %precedence = tir.index 1 + 2 * 3
  // CHECK: %leftwards = tir.index 9{{$}}
  %leftwards = tir.index 20 - 10 - 9 floordiv 2 mod 3
  // CHECK: %floors = tir.index -4{{$}}
  %floors = tir.index -7 floordiv 2
  // CHECK: %least = tir.index -9223372036854775808{{$}}
  %least = tir.index -9223372036854775808
  // CHECK: %collected = tir.index %i * 3 + n * 2 - %j{{$}}
  %collected = tir.index 2 * (%i + n) - (%j - %i)
  // CHECK: %ceiling = tir.index (n + 3) floordiv 4{{$}}
  %ceiling = tir.index n ceildiv 4
  // CHECK: %clamped = tir.index max(min(%i, n - 1), 0){{$}}
  %clamped = tir.index max(0, min(%i, n - 1))
  // CHECK: %all = tir.holds [%i < n, %i < n + 1, %i >= 1, %i >= 0, %i - %j == 0, %j != 2]
  %all = tir.holds [%i<n, %i <= n, %i > 0, %i>=0, %i == %j, %j != 2]
  // GENERIC: "tir.index"(%i, %j) <{expr = #terrace.index<%0 * 16 + %1 + n>}> : (index, index) -> index
  %slots = tir.index %j + n + 16 * %i
  // GENERIC: "tir.holds"(%j) <{conditions = #terrace.guard<ge(n - %0 - 1), eq(%0), ne(%0 - 1)>}>
  %guard = tir.holds [%j < n, %j == 0, %j != 1]
  return
}

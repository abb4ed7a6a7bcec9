// DEFINE: %{watch} = terrace-opt %s --symbol-dce --canonicalize --cse -o /dev/null 2>&1

// RUN: %{watch} --mlir-print-ir-before=cse --mlir-print-ir-after=symbol-dce,cse \
// RUN:   | FileCheck %s --check-prefix=CHOSEN --implicit-check-not='IR Dump'
// CHOSEN: IR Dump After symbol-dce
// CHOSEN: IR Dump Before cse
// CHOSEN: IR Dump After cse

// RUN: %{watch} --mlir-print-ir-after-change | FileCheck %s --check-prefix=CHANGE --implicit-check-not='IR Dump'
// RUN: %{watch} --mlir-print-ir-after-change --mlir-print-ir-after-all \
// RUN:   | FileCheck %s --check-prefix=CHANGE --implicit-check-not='IR Dump'
// RUN: %{watch} --mlir-print-ir-after-change --mlir-print-ir-after=cse | count 0
// CHANGE: IR Dump After canonicalize

// RUN: %{watch} --print-ir-diff | FileCheck %s --check-prefix=DIFF --implicit-check-not='// IR'
// DIFF: // IR Diff Of canonicalize
// DIFF-NEXT: @@ -1,{{[0-9]+}} +1,{{[0-9]+}} @@
// DIFF: {{^}}- %sum = arith.addi %difference, %b
// DIFF: {{^}}+ %other = arith.addi %a, %b

// RUN: not terrace-opt %s --mlir-print-ir-after=cs 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: invalid value 'cs'

// RUN: %{watch} --trace-patterns | FileCheck %s --check-prefix=TRACE
// RUN: terrace-opt %examples/matmul.mlir --te-to-tir --trace-patterns -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CONVERSION
// CONVERSION: `te.compute`: `lower_compute` fired

// Each of Terrace's own patterns says why it declines.
// RUN: cat %S/../../lowering/general/canonicalize-arith.mlir | terrace-opt --split-input-file --canonicalize \
// RUN:   --trace-patterns -o /dev/null 2> %t.trace
// RUN: terrace-opt %examples/gated_matmul.mlir --target llvm:x86-64-v3 --lower --trace-patterns -o /dev/null 2>> %t.trace
// RUN: grep -q declined %t.trace && not grep -m 9 'gave no reason' %t.trace

// TRACE: Patterns of canonicalize
func.func @f(%a: i32, %b: i32) -> i32 {
  %difference = arith.subi %a, %b : i32
  // TRACE: debugging.mlir:[[@LINE+1]]:{{[0-9]+}}: `arith.addi`: `cancel_in_sum` fired
  %sum = arith.addi %difference, %b : i32
  // TRACE: debugging.mlir:[[@LINE-3]]:{{.*}} erased, since it is dead
  // TRACE: debugging.mlir:[[@LINE+1]]:{{.*}} `cancel_in_sum` declined: %a does not come from `arith.subi`
  %other = arith.addi %sum, %b : i32
  // TRACE: debugging.mlir:[[@LINE+1]]:{{.*}} `arith.andi`: folded
  %same = arith.andi %other, %other : i32
  return %same : i32
}

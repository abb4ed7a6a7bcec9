// Flags run in the order given, repeats included, and take options in three spellings.
// RUN: terrace-opt %s --cse -canonicalize --cse '--inline{max-ops=7}' --inline=max-ops=8 \
// RUN:   --pass-pipeline='builtin.module( func.func(cse, canonicalize), inline{max-ops="9"}, func.func() )' \
// RUN:   --dump-pass-pipeline -o /dev/null 2>&1 | FileCheck %s --check-prefix=ORDER
// ORDER: builtin.module(cse,canonicalize,cse,inline{max-ops=7},inline{max-ops=8},func.func(cse,canonicalize),inline{max-ops=9})

// A nested pipeline reaches only the ops on its path.
// RUN: terrace-opt %s --pass-pipeline='builtin.module(builtin.module(func.func(cse)))' | FileCheck %s --check-prefix=INNER
// INNER: @outer
// INNER-NEXT: %dead
// INNER: @inner
// INNER-NEXT: return

// RUN: terrace-opt %s --cse --symbol-dce --mlir-print-ir-before-all --mlir-print-ir-after-all --mlir-timing \
// RUN:   --mlir-disable-threading --verify-each=false -o /dev/null 2>&1 | FileCheck %s --check-prefix=WATCH
// WATCH: IR Dump Before cse
// WATCH: %dead
// WATCH: IR Dump After cse
// WATCH-NOT: %dead
// WATCH: IR Dump After symbol-dce
// WATCH: % parse and check
// WATCH-NEXT: % cse
// WATCH-NEXT: % symbol-dce
// WATCH: 100.0% total

// RUN: terrace-opt --mlir-print-op-generic --mlir-print-debuginfo - < %s | FileCheck %s --check-prefix=GENERIC
// GENERIC: "arith.constant"(){{.*}} loc("<stdin>":[[@LINE+3]]:

func.func @outer() {
  %dead = arith.constant 1 : i32
  return
}

module {
  func.func @inner() {
    %dead = arith.constant 1 : i32
    return
  }
}

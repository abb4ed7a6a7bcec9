// A panic in a pass leaves the IR as that pass got it, and the command that runs the pass on it.
// RUN: rm -rf %t && mkdir %t
// RUN: env TMPDIR=%t not %faulty-opt %s --target c --canonicalize --faulty-first-loop --cse 2> %t/said
// RUN: FileCheck %s --check-prefix=SAID < %t/said
// SAID: error: the pass `faulty-first-loop` panicked
// SAID-NEXT: to repeat it, run: faulty-opt {{.*}}terrace-panic-{{.*}}.mlir --target c --pass-pipeline='builtin.module(faulty-first-loop)'

// RUN: cat %t/terrace-panic-*.mlir | FileCheck %s --implicit-check-not=tir.for
// CHECK: faulty-opt %{{s}} --target c
// CHECK: return loc("{{.*}}reproducer.mlir":

// RUN: sed -n 's/.*to repeat it, run: //p' %t/said > %t/again.sh
// RUN: env TMPDIR=%t PATH=%built/examples not /bin/sh %t/again.sh 2>&1 | FileCheck %s --check-prefix=SAID

// RUN: not %faulty-opt %s --cse --faulty-first-loop --mlir-pass-pipeline-crash-reproducer=%t/chosen.mlir
// RUN: terrace-opt %t/chosen.mlir | grep @f

func.func @f() {
  tir.for %i : 0 {
  }
  return
}

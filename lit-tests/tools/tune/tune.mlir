// What is saved is the program with a schedule that is its default, and that is right.
// RUN: terrace-tune %s --dim n=5000 --trials 3 -o %t.mlir 2>&1 | FileCheck %s --check-prefix=PROGRESS
// RUN: FileCheck %s --check-prefix=SAVED < %t.mlir
// RUN: terrace-run %t.mlir --dim n=777 --check
// RUN: terrace-tune - --schedule tuned_scale --dim n=5000 --budget 0 < %t.mlir | diff - %t.mlir
// PROGRESS: start:
// PROGRESS: done: {{.*}}x the start
// SAVED: sched.sequence @tuned_scale for @scale target "llvm"
// SAVED: sched.vectorize

// RUN: terrace-tune %s --target opencl --dim n=5000 --trials 1 -o %t.mlir
// RUN: terrace-run %t.mlir --target opencl --dim n=777 --check

// A candidate that crashes, and one that is wrong, end neither the search nor up in the file.
// RUN: rm -f %t.count && env COUNT=%t.count CC=%S/Inputs/faulty-cc.sh \
// RUN:   terrace-tune %s --target c --dim n=5000 --trials 3 -o %t.mlir 2>&1 | FileCheck %s --check-prefix=FAULTS
// RUN: terrace-run %t.mlir --target c --dim n=777 --check
// FAULTS: crashed with {{.*}}: signal
// FAULTS: wrong with {{.*}} differs from the interpreter
// FAULTS: done: {{.*}} 1 crashed, {{.*}}1 wrong

// RUN: rm %t.mlir && %python %S/Inputs/interrupt.py terrace-tune %s --dim n=5000 --budget 1000 -o %t.mlir \
// RUN:   | FileCheck %s --check-prefix=PROGRESS
// RUN: FileCheck %s --check-prefix=SAVED < %t.mlir

// RUN: not terrace-tune %s 2>&1 | FileCheck %s --check-prefix=DIM
// RUN: not terrace-tune %s --dim n=3 --target interp 2>&1 | FileCheck %s --check-prefix=TARGET
// RUN: not terrace-tune %s --dim n=3 --schedule none 2>&1 | FileCheck %s --check-prefix=NONE
// DIM: nothing gives a value to `n`
// TARGET: expected --target llvm, c, opencl or cuda to time, found interp
// NONE: expected a schedule of @scale to start from, found none

func.func @scale(%x: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
  %y = te.compute "y" [%i : n] : f32 {
    %factor = arith.constant 1234.0 : f32
    %a = te.read %x[%i]
    %scaled = arith.mulf %a, %factor : f32
    te.yield %scaled
  }
  return %y : !te.tensor<[n], f32>
}

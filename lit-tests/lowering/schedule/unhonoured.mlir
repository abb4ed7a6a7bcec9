// A directive that the target cannot honour is refused, never dropped.

// RUN: not terrace-run %s --target llvm --dim n=4 2>&1 | FileCheck %s
// CHECK: error: expected a serial, parallel, vector or unroll loop for llvm, found %i bound to thread_x
// CHECK: sched.bind %i to thread_x

// RUN: not terrace-run %s --schedule too_wide --dim n=4 2>&1 | FileCheck %s --check-prefix WIDE
// WIDE: error: the vector loop %ii has 2048 lanes, and the limit is 1024
// WIDE: sched.vectorize %ii

// A schedule that the file lacks is a mistake on the command line.
// RUN: sh -c 'terrace-run %s --schedule thread --dim n=4; echo exit $?' 2>&1 | FileCheck %s --check-prefix UNKNOWN
// RUN: sh -c 'terrace-compile %s --schedule thread; echo exit $?' 2>&1 | FileCheck %s --check-prefix UNKNOWN
// RUN: sh -c 'terrace-opt %s --apply-schedule=thread; echo exit $?' 2>&1 | FileCheck %s --check-prefix UNKNOWN
// UNKNOWN: there is no schedule @thread
// UNKNOWN: exit 2

func.func @copy(%x: !te.tensor<[n], i32>) -> !te.tensor<[n], i32> {
  %y = te.compute "y" [%i : n] : i32 {
    %a = te.read %x[%i]
    te.yield %a
  }
  return %y : !te.tensor<[n], i32>
}

sched.sequence @threads for @copy {
  %i = sched.loop "i"
  sched.bind %i to thread_x
}

sched.sequence @too_wide for @copy {
  %i = sched.loop "i"
  %io, %ii = sched.split %i by [2048]
  sched.vectorize %ii
}

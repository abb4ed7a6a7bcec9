// A directive that the target cannot honour is refused, never dropped.

// RUN: not terrace-run %s --target llvm --dim n=4 2>&1 | FileCheck %s
// CHECK: error: expected a serial, parallel, vector or unroll loop for llvm, found %i bound to thread_x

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

// The guard of the partial sums uses a reduce loop of one iteration, so the spare lane still gets
// its start value. It must keep that under new loops.
// RUN: terrace-run %s --target interp --schedule s --check --input '[1,2,3]' | FileCheck %s

// CHECK: 6
// CHECK: check passed
func.func @f(%x: !te.tensor<[3], i32>) -> !te.tensor<[], i32> {
  %y = te.compute "y" [] sum [%k : 3] : i32 {
    %a = te.read %x[%k]
    te.yield %a
  }
  return %y : !te.tensor<[], i32>
}

sched.sequence @s for @f {
  %y = sched.block "y"
  %k = sched.loops %y
  %ko, %ki = sched.split %k by [4]
  %partial = sched.rfactor %ki
  %lane = sched.loops %y
  sched.compute_at %partial, %lane
}

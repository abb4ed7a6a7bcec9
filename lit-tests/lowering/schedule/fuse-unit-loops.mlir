// A loop of one iteration adds no remainder, so the fused loop is still provably independent.

// RUN: terrace-opt %s --apply-schedule=tiles | FileCheck %s
// RUN: %every-target %s --schedule tiles --input '[[[1,2,3],[4,5,6]]]' | FileCheck %s --check-prefix=VALUE
// CHECK: tir.for parallel %f : m * n
// CHECK: [%vb = 0, %vi = %f floordiv n, %vj = %f mod n]
// VALUE: [1, 4, 9], [16, 25, 36]
func.func @square(%x: !te.tensor<[1, m, n], i32>) -> !te.tensor<[1, m, n], i32> {
  %y = te.compute "y" [%b : 1, %i : m, %j : n] : i32 {
    %v = te.read %x[%b, %i, %j]
    %square = arith.muli %v, %v : i32
    te.yield %square
  }
  return %y : !te.tensor<[1, m, n], i32>
}

sched.sequence @tiles for @square {
  %y = sched.block "y"
  %b, %i, %j = sched.loops %y
  %f = sched.fuse %b, %i, %j
  sched.parallel %f
}

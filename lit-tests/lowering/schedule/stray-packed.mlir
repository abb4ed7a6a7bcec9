// Packing an operand does not turn a stray index into a zero.
// DEFINE: %{run} = terrace-run %s --input '[[1,2],[3,4]]' --input 1 --input '[[1,2],[3,4]]' --bounds-checks
// RUN: not %{run} --schedule auto 2>&1 | FileCheck %s
// RUN: not %{run} --schedule packed 2>&1 | FileCheck %s
// CHECK: out of range in %a:

func.func @shifted(%a: !te.tensor<[m, k], f32>, %s: index, %b: !te.tensor<[k, n], f32>) -> !te.tensor<[m, n], f32> {
  %product = te.compute "product" [%i : m, %j : n] sum [%k : k] : f32 {
    %x = te.read %a[%i, %k + %s]
    %y = te.read %b[%k, %j]
    %term = arith.mulf %x, %y : f32
    te.yield %term
  }
  return %product : !te.tensor<[m, n], f32>
}

sched.sequence @packed for @shifted {
  %product = sched.block "product"
  %i, %j, %k = sched.loops %product
  %jo, %ji = sched.split %j by [4]
  %copy = sched.pack %product, "a"
}

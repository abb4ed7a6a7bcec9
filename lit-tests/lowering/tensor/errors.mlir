// RUN: terrace-opt %s --te-to-tir --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @unknown_user(%x: !te.tensor<[n], f32>) {
  // expected-error @+1 {{expected a `te` op, a call or `return` to take the tensor %x, found `other.print`}}
  "other.print"(%x) : (!te.tensor<[n], f32>) -> ()
  return
}

// -----

func.func @choice(%c: i1, %x: !te.tensor<[n], f32>, %y: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
  // expected-error @+1 {{to take the tensor %x, found `arith.select`}}
  %r = arith.select %c, %x, %y : !te.tensor<[n], f32>
  return %r : !te.tensor<[n], f32>
}

func.func @transpose(%x: !te.tensor<[m, n], f32>) -> !te.tensor<[n, m], f32> {
  %t = te.compute "t" [%j : n, %i : m] : f32 {
    %a = te.read %x[%i, %j]
    te.yield %a
  }
  return %t : !te.tensor<[n, m], f32>
}

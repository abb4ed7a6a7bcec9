func.func @column_sums(%a: !te.tensor<[m, n], f32>) -> !te.tensor<[n], f32> {
  %r = te.compute "r" [%j : n] sum [%k : m] : f32 {
    %x = te.read %a[%k, %j]
    te.yield %x
  }
  return %r : !te.tensor<[n], f32>
}

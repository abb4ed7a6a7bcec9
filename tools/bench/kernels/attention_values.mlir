func.func @attention_values(%p: !te.tensor<[h, n, n], f32>, %v: !te.tensor<[h, n, d], f32>)
    -> !te.tensor<[h, n, d], f32> {
  %mixed = te.compute "mixed" [%b : h, %i : n, %c : d] sum [%j : n] : f32 {
    %weight = te.read %p[%b, %i, %j]
    %value = te.read %v[%b, %j, %c]
    %term = arith.mulf %weight, %value : f32
    te.yield %term
  }
  return %mixed : !te.tensor<[h, n, d], f32>
}

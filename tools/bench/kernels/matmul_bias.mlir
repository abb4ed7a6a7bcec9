func.func @matmul_bias(%a: !te.tensor<[m, k], f32>, %b: !te.tensor<[k, n], f32>, %bias: !te.tensor<[], f32>)
    -> !te.tensor<[m, n], f32> {
  %product = te.compute "product" [%i : m, %j : n] sum [%k : k] : f32 {
    %left = te.read %a[%i, %k]
    %right = te.read %b[%k, %j]
    %term = arith.mulf %left, %right : f32
    te.yield %term
  }
  %biased = te.compute "biased" [%i : m, %j : n] : f32 {
    %value = te.read %product[%i, %j]
    %offset = te.read %bias[]
    %sum = arith.addf %value, %offset : f32
    te.yield %sum
  }
  return %biased : !te.tensor<[m, n], f32>
}

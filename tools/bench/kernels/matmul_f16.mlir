func.func @matmul_f16(%a: !te.tensor<[m, k], f16>, %b: !te.tensor<[k, n], f16>) -> !te.tensor<[m, n], f16> {
  %c = te.compute "product" [%i : m, %j : n] sum [%k : k] : f16 {
    %left = te.read %a[%i, %k]
    %right = te.read %b[%k, %j]
    %term = arith.mulf %left, %right : f16
    te.yield %term
  }
  return %c : !te.tensor<[m, n], f16>
}

func.func @linear_i8(%x: !te.tensor<[m, k], i8>, %w: !te.tensor<[n, k], i8>) -> !te.tensor<[m, n], i32> {
  %y = te.compute "product" [%i : m, %j : n] sum [%k : k] : i32 {
    %left = te.read %x[%i, %k]
    %right = te.read %w[%j, %k]
    %wide_left = arith.extsi %left : i8 to i32
    %wide_right = arith.extsi %right : i8 to i32
    %term = arith.muli %wide_left, %wide_right : i32
    te.yield %term
  }
  return %y : !te.tensor<[m, n], i32>
}

func.func @matmul_i8(%a: !te.tensor<[m, k], i8>, %b: !te.tensor<[k, n], i8>) -> !te.tensor<[m, n], i32> {
  %c = te.compute "product" [%i : m, %j : n] sum [%k : k] : i32 {
    %left = te.read %a[%i, %k]
    %right = te.read %b[%k, %j]
    %wide_left = arith.extsi %left : i8 to i32
    %wide_right = arith.extsi %right : i8 to i32
    %term = arith.muli %wide_left, %wide_right : i32
    te.yield %term
  }
  return %c : !te.tensor<[m, n], i32>
}

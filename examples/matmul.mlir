// A matrix product of any size.
//
//   terrace-run examples/matmul.mlir --dim m=1000 --dim k=777 --dim n=1111 --check --bench

func.func @matmul(%a: !te.tensor<[m, k], f32>, %b: !te.tensor<[k, n], f32>)
    -> !te.tensor<[m, n], f32> {
  %c = te.compute "product" [%i : m, %j : n] sum [%k : k] : f32 {
    %left = te.read %a[%i, %k]
    %right = te.read %b[%k, %j]
    %term = arith.mulf %left, %right : f32
    te.yield %term
  }
  return %c : !te.tensor<[m, n], f32>
}

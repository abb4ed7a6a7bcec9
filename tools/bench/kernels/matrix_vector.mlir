func.func @matrix_vector(%a: !te.tensor<[m, k], f32>, %b: !te.tensor<[k], f32>) -> !te.tensor<[m], f32> {
  %c = te.compute "c" [%i : m] sum [%k : k] : f32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[m], f32>
}

func.func @attention_scores(%q: !te.tensor<[h, n, d], f32>, %k: !te.tensor<[h, n, d], f32>)
    -> !te.tensor<[h, n, n], f32> {
  %scores = te.compute "scores" [%b : h, %i : n, %j : n] sum [%c : d] : f32 {
    %query = te.read %q[%b, %i, %c]
    %key = te.read %k[%b, %j, %c]
    %term = arith.mulf %query, %key : f32
    te.yield %term
  }
  return %scores : !te.tensor<[h, n, n], f32>
}

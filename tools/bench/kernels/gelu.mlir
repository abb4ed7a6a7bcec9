// The bias and activation of a transformer's feed-forward layer.
func.func @gelu(%x: !te.tensor<[m, n], f32>, %bias: !te.tensor<[n], f32>) -> !te.tensor<[m, n], f32> {
  %biased = te.compute "biased" [%i : m, %j : n] : f32 {
    %a = te.read %x[%i, %j]
    %b = te.read %bias[%j]
    %sum = arith.addf %a, %b : f32
    te.yield %sum
  }
  %gelu = te.compute "gelu" [%i : m, %j : n] : f32 {
    %half = arith.constant 0.5 : f32
    %one = arith.constant 1.0 : f32
    %root_half = arith.constant 0.70710677 : f32
    %a = te.read %biased[%i, %j]
    %scaled = arith.mulf %a, %root_half : f32
    %erf = math.erf %scaled : f32
    %twice_share = arith.addf %erf, %one : f32
    %halved = arith.mulf %a, %half : f32
    %y = arith.mulf %halved, %twice_share : f32
    te.yield %y
  }
  return %gelu : !te.tensor<[m, n], f32>
}

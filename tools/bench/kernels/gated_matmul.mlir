// examples/gated_matmul.mlir, all in f32.
func.func @gated_matmul(%x: !te.tensor<[n, 2048], f32>, %w: !te.tensor<[2048, 2048], f32>,
                        %g: !te.tensor<[1, n, 2048], f32>) -> !te.tensor<[n, 2048], f32> {
  %mm = te.compute "mm" [%i : n, %j : 2048] sum [%k : 2048] : f32 {
    %left = te.read %x[%i, %k]
    %right = te.read %w[%j, %k]
    %term = arith.mulf %left, %right : f32
    te.yield %term
  }
  %s = te.compute "s" [%i : n, %j : 2048] : f32 {
    %one = arith.constant 1.0 : f32
    %value = te.read %mm[%i, %j]
    %negated = arith.negf %value : f32
    %power = math.exp %negated : f32
    %divisor = arith.addf %one, %power : f32
    %sigmoid = arith.divf %one, %divisor : f32
    te.yield %sigmoid
  }
  %act = te.compute "act" [%i : n, %j : 2048] : f32 {
    %value = te.read %mm[%i, %j]
    %sigmoid = te.read %s[%i, %j]
    %silu = arith.mulf %value, %sigmoid : f32
    te.yield %silu
  }
  %out = te.compute "out" [%i : n, %j : 2048] : f32 {
    %gate = te.read %g[0, %i, %j]
    %silu = te.read %act[%i, %j]
    %gated = arith.mulf %gate, %silu : f32
    te.yield %gated
  }
  return %out : !te.tensor<[n, 2048], f32>
}

// A layer of a language model, out = f16(g[0]) * silu(x * transpose(w)), in six stages as a front
// end would hand it over. The automatic schedule folds the last five into the product's write-back.
//
//   terrace-run examples/gated_matmul.mlir --dim n=17 --check --bench

func.func @gated_matmul(%x: !te.tensor<[n, 2048], f16>, %w: !te.tensor<[2048, 2048], f16>,
                        %g: !te.tensor<[1, n, 2048], f32>) -> !te.tensor<[n, 2048], f16> {
  %mm = te.compute "mm" [%i : n, %j : 2048] sum [%k : 2048] : f16 {
    %left = te.read %x[%i, %k]
    %right = te.read %w[%j, %k]
    %term = arith.mulf %left, %right : f16
    te.yield %term
  }
  %s = te.compute "s" [%i : n, %j : 2048] : f16 {
    %one = arith.constant 1.0 : f16
    %value = te.read %mm[%i, %j]
    %negated = arith.negf %value : f16
    %power = math.exp %negated : f16
    %divisor = arith.addf %one, %power : f16
    %sigmoid = arith.divf %one, %divisor : f16
    te.yield %sigmoid
  }
  %act = te.compute "act" [%i : n, %j : 2048] : f16 {
    %value = te.read %mm[%i, %j]
    %sigmoid = te.read %s[%i, %j]
    %silu = arith.mulf %value, %sigmoid : f16
    te.yield %silu
  }
  %sq = te.compute "sq" [%i : n, %j : 2048] : f32 {
    %gate = te.read %g[0, %i, %j]
    te.yield %gate
  }
  %c = te.compute "c" [%i : n, %j : 2048] : f16 {
    %gate = te.read %sq[%i, %j]
    %narrow = arith.truncf %gate : f32 to f16
    te.yield %narrow
  }
  %out = te.compute "out" [%i : n, %j : 2048] : f16 {
    %narrow = te.read %c[%i, %j]
    %silu = te.read %act[%i, %j]
    %gated = arith.mulf %narrow, %silu : f16
    te.yield %gated
  }
  return %out : !te.tensor<[n, 2048], f16>
}

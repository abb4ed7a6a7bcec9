// ../gated_matmul.mlir in upstream's dialects: out = f16(g[0]) * silu(x * transpose(w)). It gets the same
// schedule, and on a GPU it is one launch.
//
//   terrace-run examples/linalg/gated_matmul.mlir --dim x_0=17 --check --bench

#each = affine_map<(i, j) -> (i, j)>
!rows = tensor<?x2048xf16>

func.func @gated_matmul(%x: !rows, %w: tensor<2048x2048xf16>, %g: tensor<1x?x2048xf32>) -> !rows {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f16
  %one = arith.constant 1.0 : f16
  %n = tensor.dim %x, %c0 : !rows
  %empty = tensor.empty(%n) : !rows
  %square = tensor.empty() : tensor<2048x2048xf16>
  %turned = linalg.transpose ins(%w : tensor<2048x2048xf16>) outs(%square : tensor<2048x2048xf16>) permutation = [1, 0]
  %zeros = linalg.fill ins(%zero : f16) outs(%empty : !rows) -> !rows
  %mm = linalg.matmul ins(%x, %turned : !rows, tensor<2048x2048xf16>) outs(%zeros : !rows) -> !rows
  %s = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%mm : !rows) outs(%empty : !rows) {
  ^bb0(%value: f16, %unused: f16):
    %negated = arith.negf %value : f16
    %power = math.exp %negated : f16
    %divisor = arith.addf %one, %power : f16
    %sigmoid = arith.divf %one, %divisor : f16
    linalg.yield %sigmoid : f16
  } -> !rows
  %act = linalg.mul ins(%mm, %s : !rows, !rows) outs(%empty : !rows) -> !rows
  %sq = tensor.collapse_shape %g [[0, 1], [2]] : tensor<1x?x2048xf32> into tensor<?x2048xf32>
  %c = arith.truncf %sq : tensor<?x2048xf32> to !rows
  %out = linalg.mul ins(%c, %act : !rows, !rows) outs(%empty : !rows) -> !rows
  return %out : !rows
}

// A decoder block in upstream's dialects, for any number of tokens: causal attention with 4 heads of 16,
// and a perceptron with GELU, each after a layer norm and inside a residual connection.
//
//   terrace-run examples/linalg/transformer_block.mlir --dim tokens=100 --check --bench

#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#column = affine_map<(i, j) -> (j)>
#score = affine_map<(h, i, j) -> (h, i, j)>
!matrix = tensor<?x?xf32>
!line = tensor<?xf32>
!heads = tensor<4x?x16xf32>
!scores = tensor<4x?x?xf32>

func.func @block(%x: tensor<?x64xf32> {te.shape = "tokens, 64"}, %gains: tensor<2x64xf32>,
                 %qkv_weights: tensor<192x64xf32>, %qkv_bias: tensor<192xf32>,
                 %out_weights: tensor<64x64xf32>, %out_bias: tensor<64xf32>,
                 %up_weights: tensor<256x64xf32>, %up_bias: tensor<256xf32>,
                 %down_weights: tensor<64x256xf32>, %down_bias: tensor<64xf32>) -> !matrix {
  %input = tensor.cast %x : tensor<?x64xf32> to !matrix
  %w0 = tensor.cast %qkv_weights : tensor<192x64xf32> to !matrix
  %w1 = tensor.cast %out_weights : tensor<64x64xf32> to !matrix
  %w2 = tensor.cast %up_weights : tensor<256x64xf32> to !matrix
  %w3 = tensor.cast %down_weights : tensor<64x256xf32> to !matrix
  %b0 = tensor.cast %qkv_bias : tensor<192xf32> to !line
  %b1 = tensor.cast %out_bias : tensor<64xf32> to !line
  %b2 = tensor.cast %up_bias : tensor<256xf32> to !line
  %b3 = tensor.cast %down_bias : tensor<64xf32> to !line
  %first_gain = tensor.extract_slice %gains[0, 0] [1, 64] [1, 1] : tensor<2x64xf32> to tensor<64xf32>
  %second_gain = tensor.extract_slice %gains[1, 0] [1, 64] [1, 1] : tensor<2x64xf32> to tensor<64xf32>

  %normed = call @layer_norm(%input, %first_gain) : (!matrix, tensor<64xf32>) -> !matrix
  %qkv = call @linear(%normed, %w0, %b0) : (!matrix, !matrix, !line) -> !matrix
  %attended = call @attention(%qkv) : (!matrix) -> !matrix
  %projected = call @linear(%attended, %w1, %b1) : (!matrix, !matrix, !line) -> !matrix
  %middle = arith.addf %input, %projected : !matrix

  %normed_again = call @layer_norm(%middle, %second_gain) : (!matrix, tensor<64xf32>) -> !matrix
  %wide = call @linear(%normed_again, %w2, %b2) : (!matrix, !matrix, !line) -> !matrix
  %gelu = linalg.map ins(%wide : !matrix) outs(%wide : !matrix) (%value: f32, %unused: f32) {
    %half = arith.constant 0.5 : f32
    %root = arith.constant 0.70710678 : f32
    %scaled = arith.mulf %value, %root : f32
    %erf = math.erf %scaled : f32
    %share = math.fma %erf, %half, %half : f32
    %bent = arith.mulf %value, %share : f32
    linalg.yield %bent : f32
  }
  %narrow = call @linear(%gelu, %w3, %b3) : (!matrix, !matrix, !line) -> !matrix
  %output = arith.addf %middle, %narrow : !matrix
  return %output : !matrix
}

// x * transpose(weights) / 8 + bias. The factor keeps sums of random weights near 1.
func.func private @linear(%x: !matrix, %weights: !matrix, %bias: !line) -> !matrix {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %eighth = arith.constant 0.125 : f32
  %rows = tensor.dim %x, %c0 : !matrix
  %columns = tensor.dim %weights, %c0 : !matrix
  %zeros = tensor.splat %zero[%rows, %columns] : !matrix
  %product = linalg.matmul
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
      ins(%x, %weights : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %linear = linalg.generic {indexing_maps = [#column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%bias : !line) outs(%product : !matrix) {
  ^bb0(%shift: f32, %sum: f32):
    %value = math.fma %sum, %eighth, %shift : f32
    linalg.yield %value : f32
  } -> !matrix
  return %linear : !matrix
}

func.func private @layer_norm(%x: !matrix, %gain: tensor<64xf32>) -> !matrix {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %share = arith.constant 0.015625 : f32
  %epsilon = arith.constant 1.0e-5 : f32
  %rows = tensor.dim %x, %c0 : !matrix
  %zeros = tensor.splat %zero[%rows] : !line
  %total = linalg.reduce { arith.addf } ins(%x : !matrix) outs(%zeros : !line) dimensions = [1]
  %centred = linalg.generic {indexing_maps = [#row, #each], iterator_types = ["parallel", "parallel"]}
      ins(%total : !line) outs(%x : !matrix) {
  ^bb0(%sum: f32, %value: f32):
    %mean = arith.mulf %sum, %share : f32
    %distance = arith.subf %value, %mean : f32
    linalg.yield %distance : f32
  } -> !matrix
  %squares = linalg.reduce ins(%centred : !matrix) outs(%zeros : !line) dimensions = [1] (%distance: f32, %so_far: f32) {
    %square = arith.mulf %distance, %distance : f32
    %next = arith.addf %so_far, %square : f32
    linalg.yield %next : f32
  }
  %normed = linalg.generic {indexing_maps = [#row, #column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%squares, %gain : !line, tensor<64xf32>) outs(%centred : !matrix) {
  ^bb0(%sum: f32, %factor: f32, %distance: f32):
    %variance = math.fma %sum, %share, %epsilon : f32
    %inverse = math.rsqrt %variance : f32
    %unit = arith.mulf %distance, %inverse : f32
    %value = arith.mulf %unit, %factor : f32
    linalg.yield %value : f32
  } -> !matrix
  return %normed : !matrix
}

// Each row of the argument is a token's queries, keys and values.
func.func private @attention(%qkv: !matrix) -> !matrix {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %quarter = arith.constant 0.25 : f32
  %hidden = arith.constant 0xFF800000 : f32
  %n = tensor.dim %qkv, %c0 : !matrix
  %rows = tensor.cast %qkv : !matrix to tensor<?x192xf32>
  %split = tensor.expand_shape %rows [[0], [1, 2]] output_shape [%n, 12, 16] : tensor<?x192xf32> into tensor<?x12x16xf32>
  %room = tensor.empty(%n) : tensor<12x?x16xf32>
  %by_head = linalg.transpose ins(%split : tensor<?x12x16xf32>) outs(%room : tensor<12x?x16xf32>) permutation = [1, 0, 2]
  %q = tensor.extract_slice %by_head[0, 0, 0] [4, %n, 16] [1, 1, 1] : tensor<12x?x16xf32> to !heads
  %k = tensor.extract_slice %by_head[4, 0, 0] [4, %n, 16] [1, 1, 1] : tensor<12x?x16xf32> to !heads
  %v = tensor.extract_slice %by_head[8, 0, 0] [4, %n, 16] [1, 1, 1] : tensor<12x?x16xf32> to !heads

  %no_scores = tensor.splat %zero[%n, %n] : !scores
  %scores = linalg.batch_matmul
      indexing_maps = [affine_map<(h, i, j, d) -> (h, i, d)>, affine_map<(h, i, j, d) -> (h, j, d)>,
                       affine_map<(h, i, j, d) -> (h, i, j)>]
      ins(%q, %k : !heads, !heads) outs(%no_scores : !scores) -> !scores
  %masked = linalg.generic {indexing_maps = [#score], iterator_types = ["parallel", "parallel", "parallel"]}
      outs(%scores : !scores) {
  ^bb0(%score: f32):
    %i = linalg.index 1 : index
    %j = linalg.index 2 : index
    %is_seen = arith.cmpi sle, %j, %i : index
    %scaled = arith.mulf %score, %quarter : f32
    %value = arith.select %is_seen, %scaled, %hidden : f32
    linalg.yield %value : f32
  } -> !scores
  %weights = linalg.softmax dimension(2) ins(%masked : !scores) outs(%no_scores : !scores) -> !scores
  %no_heads = tensor.splat %zero[%n] : !heads
  %mixed = linalg.batch_matmul ins(%weights, %v : !scores, !heads) outs(%no_heads : !heads) -> !heads

  %tokens = tensor.empty(%n) : tensor<?x4x16xf32>
  %by_token = linalg.transpose ins(%mixed : !heads) outs(%tokens : tensor<?x4x16xf32>) permutation = [1, 0, 2]
  %joined = tensor.collapse_shape %by_token [[0], [1, 2]] : tensor<?x4x16xf32> into tensor<?x64xf32>
  %open = tensor.cast %joined : tensor<?x64xf32> to !matrix
  return %open : !matrix
}

// A classifier of 28 x 28 images in upstream's dialects, as torch-mlir would lay it out: two convolutions
// with ReLU and pooling, a dense layer, and for each image the ten probabilities and the likeliest class.
//
//   terrace-run examples/linalg/cnn.mlir --dim images_0=32 --check --bench

#row = affine_map<(i, j) -> (i)>
#each = affine_map<(i, j) -> (i, j)>
!first = tensor<?x8x28x28xf32>
!second = tensor<?x16x12x12xf32>
!classes = tensor<?x10xf32>

func.func @classify(%images: tensor<?x1x28x28xf32>, %w1: tensor<8x1x3x3xf32>, %b1: tensor<8xf32>,
                    %w2: tensor<16x8x3x3xf32>, %b2: tensor<16xf32>, %w3: tensor<10x576xf32>) -> (!classes, tensor<?xi64>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %n = tensor.dim %images, %c0 : tensor<?x1x28x28xf32>
  %window = tensor.empty() : tensor<2x2xf32>

  %padded = tensor.pad %images low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%b: index, %c: index, %y: index, %x: index):
    tensor.yield %zero : f32
  } : tensor<?x1x28x28xf32> to tensor<?x1x30x30xf32>
  %zeros1 = tensor.splat %zero[%n] : !first
  %bias1 = linalg.broadcast ins(%b1 : tensor<8xf32>) outs(%zeros1 : !first) dimensions = [0, 2, 3]
  %conv1 = linalg.conv_2d_nchw_fchw ins(%padded, %w1 : tensor<?x1x30x30xf32>, tensor<8x1x3x3xf32>) outs(%bias1 : !first) -> !first
  %relu1 = arith.maximumf %conv1, %zeros1 : !first
  %floor1 = tensor.splat %lowest[%n] : tensor<?x8x14x14xf32>
  %pool1 = linalg.pooling_nchw_max {strides = dense<2> : vector<2xi64>} ins(%relu1, %window : !first, tensor<2x2xf32>)
      outs(%floor1 : tensor<?x8x14x14xf32>) -> tensor<?x8x14x14xf32>

  %zeros2 = tensor.splat %zero[%n] : !second
  %bias2 = linalg.broadcast ins(%b2 : tensor<16xf32>) outs(%zeros2 : !second) dimensions = [0, 2, 3]
  %conv2 = linalg.conv_2d_nchw_fchw ins(%pool1, %w2 : tensor<?x8x14x14xf32>, tensor<16x8x3x3xf32>) outs(%bias2 : !second) -> !second
  %relu2 = arith.maximumf %conv2, %zeros2 : !second
  %floor2 = tensor.splat %zero[%n] : tensor<?x16x6x6xf32>
  %pool2 = linalg.pooling_nchw_sum {strides = dense<2> : vector<2xi64>} ins(%relu2, %window : !second, tensor<2x2xf32>)
      outs(%floor2 : tensor<?x16x6x6xf32>) -> tensor<?x16x6x6xf32>

  %features = tensor.collapse_shape %pool2 [[0], [1, 2, 3]] : tensor<?x16x6x6xf32> into tensor<?x576xf32>
  %room = tensor.empty() : tensor<576x10xf32>
  %turned = linalg.transpose ins(%w3 : tensor<10x576xf32>) outs(%room : tensor<576x10xf32>) permutation = [1, 0]
  %zeros3 = tensor.splat %zero[%n] : !classes
  %dense = linalg.matmul ins(%features, %turned : tensor<?x576xf32>, tensor<576x10xf32>) outs(%zeros3 : !classes) -> !classes
  %temperature = arith.constant 256.0 : f32
  %divisors = tensor.splat %temperature[%n] : !classes
  %logits = arith.divf %dense, %divisors : !classes
  %probabilities = linalg.softmax dimension(1) ins(%logits : !classes) outs(%zeros3 : !classes) -> !classes

  %none = arith.constant 0 : i64
  %no_score = tensor.splat %lowest[%n] : tensor<?xf32>
  %no_class = tensor.splat %none[%n] : tensor<?xi64>
  %best, %class = linalg.generic {indexing_maps = [#each, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%logits : !classes) outs(%no_score, %no_class : tensor<?xf32>, tensor<?xi64>) {
  ^bb0(%logit: f32, %so_far: f32, %leader: i64):
    %j = linalg.index 1 : index
    %candidate = arith.index_cast %j : index to i64
    %is_better = arith.cmpf ogt, %logit, %so_far : f32
    %score = arith.select %is_better, %logit, %so_far : f32
    %winner = arith.select %is_better, %candidate, %leader : i64
    linalg.yield %score, %winner : f32, i64
  } -> (tensor<?xf32>, tensor<?xi64>)
  return %probabilities, %class : !classes, tensor<?xi64>
}

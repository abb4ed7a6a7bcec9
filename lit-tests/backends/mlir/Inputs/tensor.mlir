// The tensor dialect.

func.func @slices(%x: tensor<?x9x4xf32>, %at: index) -> (tensor<?x3xf32>, tensor<1x4xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x9x4xf32>
  %column = tensor.extract_slice %x[0, 1, %at] [%n, 3, 1] [1, 3, 1] : tensor<?x9x4xf32> to tensor<?x3xf32>
  %row = tensor.extract_slice %x[2, 8, 0] [1, 1, 4] [1, 1, 1] : tensor<?x9x4xf32> to tensor<1x4xf32>
  return %column, %row : tensor<?x3xf32>, tensor<1x4xf32>
}

// How torch-mlir writes x[1:].
func.func @to_the_end(%x: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 9223372036854775807 : index
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %is_past = arith.cmpi sgt, %c1, %n : index
  %start = arith.select %is_past, %n, %c1 : index
  %ends_past = arith.cmpi sgt, %end, %n : index
  %stop = arith.select %ends_past, %n, %end : index
  %count = arith.subi %stop, %start : index
  %rest = tensor.extract_slice %x[%start] [%count] [1] : tensor<?xi32> to tensor<?xi32>
  return %rest : tensor<?xi32>
}

func.func @inserts(%cache: tensor<3x8x4xf32>, %part: tensor<3x2xf32>, %at: index, %value: f32) -> tensor<3x8x4xf32> {
  %c1 = arith.constant 1 : index
  %updated = tensor.insert_slice %part into %cache[0, %at, 1] [3, 1, 2] [1, 1, 2] : tensor<3x2xf32> into tensor<3x8x4xf32>
  %marked = tensor.insert %value into %updated[%c1, %c1, %at] : tensor<3x8x4xf32>
  return %marked : tensor<3x8x4xf32>
}

func.func @reshapes(%x: tensor<?x3x4xf32>) -> (tensor<?x2x6xf32>, tensor<?xf32>, tensor<12x?xf32>) {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %n = tensor.dim %x, %c0 : tensor<?x3x4xf32>
  %rows = tensor.collapse_shape %x [[0], [1, 2]] : tensor<?x3x4xf32> into tensor<?x12xf32>
  %pairs = tensor.expand_shape %rows [[0], [1, 2]] output_shape [%n, 2, 6] : tensor<?x12xf32> into tensor<?x2x6xf32>
  %flat = tensor.collapse_shape %x [[0, 1, 2]] : tensor<?x3x4xf32> into tensor<?xf32>
  %shape = tensor.from_elements %c12, %n : tensor<2xindex>
  %other = tensor.reshape %x(%shape) : (tensor<?x3x4xf32>, tensor<2xindex>) -> tensor<12x?xf32>
  return %pairs, %flat, %other : tensor<?x2x6xf32>, tensor<?xf32>, tensor<12x?xf32>
}

func.func @rank_zero(%x: tensor<1x1xi32>) -> (tensor<i32>, tensor<1xi32>) {
  %scalar = tensor.collapse_shape %x [] : tensor<1x1xi32> into tensor<i32>
  %twice = arith.addi %scalar, %scalar : tensor<i32>
  %line = tensor.expand_shape %twice [] output_shape [1] : tensor<i32> into tensor<1xi32>
  return %scalar, %line : tensor<i32>, tensor<1xi32>
}

func.func @padding(%x: tensor<?x4xf32>, %at: index) -> (tensor<?x7xf32>, tensor<?x6xf32>) {
  %half = arith.constant 0.5 : f32
  %padded = tensor.pad %x low[%at, 1] high[2, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %half : f32
  } : tensor<?x4xf32> to tensor<?x7xf32>
  %wrapped = tensor.pad %x low[0, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %from = affine.apply affine_map<(j) -> (j - 4)>(%j)
    %value = tensor.extract %x[%i, %from] : tensor<?x4xf32>
    tensor.yield %value : f32
  } : tensor<?x4xf32> to tensor<?x6xf32>
  return %padded, %wrapped : tensor<?x7xf32>, tensor<?x6xf32>
}

func.func @concatenate(%a: tensor<?x?xi32>, %b: tensor<2x?xi32>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %all = tensor.concat dim(0) %a, %b, %c : (tensor<?x?xi32>, tensor<2x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  return %all : tensor<?x?xi32>
}

func.func @made(%n: index, %a: f32, %b: f32) -> (tensor<?x3xindex>, tensor<2x2xf32>, tensor<?xf32>) {
  %table = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %value = affine.apply affine_map<(i, j) -> ((i - 2 * j) floordiv 3 + (i - 5) mod 4 + (j - i) ceildiv 2)>(%i, %j)
    tensor.yield %value : index
  } : tensor<?x3xindex>
  %sum = arith.addf %a, %b : f32
  %square = tensor.from_elements %a, %b, %sum, %a : tensor<2x2xf32>
  %same = tensor.splat %sum[%n] : tensor<?xf32>
  return %table, %square, %same : tensor<?x3xindex>, tensor<2x2xf32>, tensor<?xf32>
}

func.func @constants(%x: tensor<2x3xf16>, %y: tensor<3xi5>) -> (tensor<2x3xf16>, tensor<3xi5>) {
  %weights = arith.constant dense_resource<weights> : tensor<2x3xf16>
  %listed = arith.constant dense<[[0.5, -1.0, 2.0], [0x7C00, 3.0, -0.0]]> : tensor<2x3xf16>
  %scaled = arith.mulf %x, %weights : tensor<2x3xf16>
  %sum = arith.addf %scaled, %listed : tensor<2x3xf16>
  %odd = arith.constant dense<[15, -16, -1]> : tensor<3xi5>
  %wrapped = arith.addi %y, %odd : tensor<3xi5>
  return %sum, %wrapped : tensor<2x3xf16>, tensor<3xi5>
}

{-#
  dialect_resources: {builtin: {weights: "0x02000000003C004000420044004500C6"}}
#-}

// The named ops of linalg, on tensors.

func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = tensor.dim %b, %c1 : tensor<?x?xf32>
  %empty = tensor.empty(%m, %n) : tensor<?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  %c = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%zeros : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %c : tensor<?x?xf32>
}

func.func @matmul_onto(%a: tensor<33x20xf32>, %b: tensor<20x17xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %d = linalg.matmul ins(%a, %b : tensor<33x20xf32>, tensor<20x17xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %d : tensor<?x?xf32>
}

func.func @half_linear(%x: tensor<?x24xf16>, %w: tensor<18x24xf16>, %bias: tensor<18xf16>) -> tensor<?x18xf16> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x24xf16>
  %empty = tensor.empty(%n) : tensor<?x18xf16>
  %rows = linalg.broadcast ins(%bias : tensor<18xf16>) outs(%empty : tensor<?x18xf16>) dimensions = [0]
  %y = linalg.matmul
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
      ins(%x, %w : tensor<?x24xf16>, tensor<18x24xf16>) outs(%rows : tensor<?x18xf16>) -> tensor<?x18xf16>
  return %y : tensor<?x18xf16>
}

func.func @mixed_batch_matmul(%a: tensor<3x17x9xbf16>, %b: tensor<3x9x19xbf16>, %start: f32) -> tensor<3x17x19xf32> {
  %empty = tensor.empty() : tensor<3x17x19xf32>
  %filled = linalg.fill ins(%start : f32) outs(%empty : tensor<3x17x19xf32>) -> tensor<3x17x19xf32>
  %c = linalg.batch_matmul ins(%a, %b : tensor<3x17x9xbf16>, tensor<3x9x19xbf16>)
      outs(%filled : tensor<3x17x19xf32>) -> tensor<3x17x19xf32>
  return %c : tensor<3x17x19xf32>
}

func.func @quantized(%a: tensor<18x16xi8>, %b: tensor<16x20xi8>, %a_zero: i32, %b_zero: i32) -> tensor<18x20xi32> {
  %zeros = arith.constant dense<0> : tensor<18x20xi32>
  %c = linalg.quantized_matmul ins(%a, %b, %a_zero, %b_zero : tensor<18x16xi8>, tensor<16x20xi8>, i32, i32)
      outs(%zeros : tensor<18x20xi32>) -> tensor<18x20xi32>
  return %c : tensor<18x20xi32>
}

func.func @products(%m: tensor<?x?xf64>, %v: tensor<?xf64>, %u: tensor<?xf64>, %s: tensor<f64>) -> (tensor<?xf64>, f64) {
  %mv = linalg.matvec ins(%m, %v : tensor<?x?xf64>, tensor<?xf64>) outs(%u : tensor<?xf64>) -> tensor<?xf64>
  %vm = linalg.vecmat ins(%mv, %m : tensor<?xf64>, tensor<?x?xf64>) outs(%v : tensor<?xf64>) -> tensor<?xf64>
  %dot = linalg.dot ins(%vm, %v : tensor<?xf64>, tensor<?xf64>) outs(%s : tensor<f64>) -> tensor<f64>
  %scalar = tensor.extract %dot[] : tensor<f64>
  return %vm, %scalar : tensor<?xf64>, f64
}

func.func @contract(%a: tensor<4x6x5xf32>, %b: tensor<5x4x7xf32>) -> tensor<7x6xf32> {
  %zeros = arith.constant dense<0.0> : tensor<7x6xf32>
  %c = linalg.contract indexing_maps = [affine_map<(b, i, j, k) -> (b, i, k)>, affine_map<(b, i, j, k) -> (k, b, j)>,
                                        affine_map<(b, i, j, k) -> (j, i)>]
      ins(%a, %b : tensor<4x6x5xf32>, tensor<5x4x7xf32>) outs(%zeros : tensor<7x6xf32>) -> tensor<7x6xf32>
  return %c : tensor<7x6xf32>
}

func.func @strided_convolution(%x: tensor<2x11x11x3xf32>, %w: tensor<3x3x3x8xf32>) -> tensor<2x4x4x8xf32> {
  %zeros = arith.constant dense<0.0> : tensor<2x4x4x8xf32>
  %y = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>, dilations = dense<2> : tensor<2xi64>}
      ins(%x, %w : tensor<2x11x11x3xf32>, tensor<3x3x3x8xf32>) outs(%zeros : tensor<2x4x4x8xf32>) -> tensor<2x4x4x8xf32>
  return %y : tensor<2x4x4x8xf32>
}

func.func @depthwise(%x: tensor<1x6x7x4xf32>, %w: tensor<3x2x4xf32>, %start: tensor<1x4x6x4xf32>) -> tensor<1x4x6x4xf32> {
  %y = linalg.depthwise_conv_2d_nhwc_hwc ins(%x, %w : tensor<1x6x7x4xf32>, tensor<3x2x4xf32>)
      outs(%start : tensor<1x4x6x4xf32>) -> tensor<1x4x6x4xf32>
  return %y : tensor<1x4x6x4xf32>
}

func.func @dynamic_convolution(%x: tensor<?xf32>, %w: tensor<3xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %m = affine.apply affine_map<(n) -> (n - 2)>(%n)
  %zeros = tensor.splat %zero[%m] : tensor<?xf32>
  %y = linalg.conv_1d ins(%x, %w : tensor<?xf32>, tensor<3xf32>) outs(%zeros : tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func @pooling(%x: tensor<1x6x6x3xf32>, %n: tensor<1x6x6x3xi8>) -> (tensor<1x3x3x3xf32>, tensor<1x5x5x3xi8>) {
  %window = tensor.empty() : tensor<2x2xf32>
  %lowest = arith.constant dense<0xFF800000> : tensor<1x3x3x3xf32>
  %max = linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>} ins(%x, %window : tensor<1x6x6x3xf32>, tensor<2x2xf32>)
      outs(%lowest : tensor<1x3x3x3xf32>) -> tensor<1x3x3x3xf32>
  %highest = arith.constant dense<-3> : tensor<1x5x5x3xi8>
  %min = linalg.pooling_nhwc_min_unsigned ins(%n, %window : tensor<1x6x6x3xi8>, tensor<2x2xf32>)
      outs(%highest : tensor<1x5x5x3xi8>) -> tensor<1x5x5x3xi8>
  return %max, %min : tensor<1x3x3x3xf32>, tensor<1x5x5x3xi8>
}

func.func @softmax(%x: tensor<?x9x4xf32>) -> tensor<?x9x4xf32> {
  %y = linalg.softmax dimension(1) ins(%x : tensor<?x9x4xf32>) outs(%x : tensor<?x9x4xf32>) -> tensor<?x9x4xf32>
  return %y : tensor<?x9x4xf32>
}

func.func @rearrange(%x: tensor<3x4x5xi32>, %start: tensor<5xi32>) -> (tensor<5x3x4xi32>, tensor<5xi32>) {
  %empty = tensor.empty() : tensor<5x3x4xi32>
  %turned = linalg.transpose ins(%x : tensor<3x4x5xi32>) outs(%empty : tensor<5x3x4xi32>) permutation = [2, 0, 1]
  %squares = linalg.map { arith.muli } ins(%turned, %turned : tensor<5x3x4xi32>, tensor<5x3x4xi32>) outs(%empty : tensor<5x3x4xi32>)
  %all = linalg.reduce { arith.xori } ins(%squares : tensor<5x3x4xi32>) outs(%start : tensor<5xi32>) dimensions = [1, 2]
  return %turned, %all : tensor<5x3x4xi32>, tensor<5xi32>
}

func.func @elementwise(%a: tensor<?x6xf32>, %b: tensor<?x6xf32>, %row: tensor<6xf32>) -> tensor<?x6xf32> {
  %sum = linalg.add ins(%a, %b : tensor<?x6xf32>, tensor<?x6xf32>) outs(%a : tensor<?x6xf32>) -> tensor<?x6xf32>
  %exp = linalg.exp ins(%sum : tensor<?x6xf32>) outs(%a : tensor<?x6xf32>) -> tensor<?x6xf32>
  %scaled = linalg.elementwise kind=#linalg.elementwise_kind<mul>
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>]
      ins(%exp, %row : tensor<?x6xf32>, tensor<6xf32>) outs(%a : tensor<?x6xf32>) -> tensor<?x6xf32>
  %is_less = arith.cmpf olt, %a, %b : tensor<?x6xf32>
  %bent = math.tanh %scaled : tensor<?x6xf32>
  %chosen = arith.select %is_less, %bent, %sum : tensor<?x6xi1>, tensor<?x6xf32>
  return %chosen : tensor<?x6xf32>
}

func.func @packed_matmul(%a: tensor<7x10xf32>, %b: tensor<10x12xf32>) -> tensor<7x12xf32> {
  %zero = arith.constant 0.0 : f32
  %a_tiles = tensor.empty() : tensor<2x5x4x2xf32>
  %b_tiles = tensor.empty() : tensor<3x5x4x2xf32>
  %left = linalg.pack %a padding_value(%zero : f32) inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %a_tiles
      : tensor<7x10xf32> -> tensor<2x5x4x2xf32>
  %right = linalg.pack %b outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 2] into %b_tiles
      : tensor<10x12xf32> -> tensor<3x5x4x2xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x3x4x4xf32>
  %tiles = linalg.mmt4d ins(%left, %right : tensor<2x5x4x2xf32>, tensor<3x5x4x2xf32>)
      outs(%zeros : tensor<2x3x4x4xf32>) -> tensor<2x3x4x4xf32>
  %empty = tensor.empty() : tensor<7x12xf32>
  %c = linalg.unpack %tiles inner_dims_pos = [0, 1] inner_tiles = [4, 4] into %empty : tensor<2x3x4x4xf32> -> tensor<7x12xf32>
  return %c : tensor<7x12xf32>
}

func.func @random(%seed: i32) -> tensor<5x9xf32> {
  %low = arith.constant -2.0 : f64
  %high = arith.constant 3.0 : f64
  %empty = tensor.empty() : tensor<5x9xf32>
  %noise = linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32) outs(%empty : tensor<5x9xf32>) -> tensor<5x9xf32>
  return %noise : tensor<5x9xf32>
}

func.func @nothing_to_sum(%a: tensor<2x0xf32>, %b: tensor<0x3xf32>) -> tensor<2x3xf32> {
  %ones = arith.constant dense<1.0> : tensor<2x3xf32>
  %c = linalg.matmul ins(%a, %b : tensor<2x0xf32>, tensor<0x3xf32>) outs(%ones : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %c : tensor<2x3xf32>
}

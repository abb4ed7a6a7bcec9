// The narrowing layer of a block of ResNet-50.
func.func @conv_pointwise(%x: !te.tensor<[1, 256, 56, 56], f32>, %w: !te.tensor<[64, 256, 1, 1], f32>)
    -> !te.tensor<[1, 64, 56, 56], f32> {
  %conv = te.compute "conv" [%b : 1, %f : 64, %y : 56, %z : 56] sum [%c : 256, %dy : 1, %dz : 1] : f32 {
    %pixel = te.read %x[%b, %c, %y + %dy, %z + %dz]
    %weight = te.read %w[%f, %c, %dy, %dz]
    %term = arith.mulf %pixel, %weight : f32
    te.yield %term
  }
  return %conv : !te.tensor<[1, 64, 56, 56], f32>
}

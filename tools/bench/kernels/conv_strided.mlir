// A layer of ResNet-18 that halves the image.
func.func @conv_strided(%x: !te.tensor<[1, 64, 56, 56], f32>, %w: !te.tensor<[128, 64, 3, 3], f32>)
    -> !te.tensor<[1, 128, 28, 28], f32> {
  %zero = arith.constant 0.0 : f32
  %padded = te.compute "padded" [%b : 1, %c : 64, %y : 58, %z : 58] : f32 {
    %pixel = te.read %x[%b, %c, %y - 1, %z - 1] if [%y >= 1, %y < 57, %z >= 1, %z < 57] else %zero
    te.yield %pixel
  }
  %conv = te.compute "conv" [%b : 1, %f : 128, %y : 28, %z : 28] sum [%c : 64, %dy : 3, %dz : 3] : f32 {
    %pixel = te.read %padded[%b, %c, %y * 2 + %dy, %z * 2 + %dz]
    %weight = te.read %w[%f, %c, %dy, %dz]
    %term = arith.mulf %pixel, %weight : f32
    te.yield %term
  }
  return %conv : !te.tensor<[1, 128, 28, 28], f32>
}

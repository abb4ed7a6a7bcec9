// A late layer of ResNet: many channels of a small image.
func.func @conv_deep(%x: !te.tensor<[1, 256, 14, 14], f32>, %w: !te.tensor<[256, 256, 3, 3], f32>)
    -> !te.tensor<[1, 256, 14, 14], f32> {
  %zero = arith.constant 0.0 : f32
  %padded = te.compute "padded" [%b : 1, %c : 256, %y : 16, %z : 16] : f32 {
    %pixel = te.read %x[%b, %c, %y - 1, %z - 1] if [%y >= 1, %y < 15, %z >= 1, %z < 15] else %zero
    te.yield %pixel
  }
  %conv = te.compute "conv" [%b : 1, %f : 256, %y : 14, %z : 14] sum [%c : 256, %dy : 3, %dz : 3] : f32 {
    %pixel = te.read %padded[%b, %c, %y + %dy, %z + %dz]
    %weight = te.read %w[%f, %c, %dy, %dz]
    %term = arith.mulf %pixel, %weight : f32
    te.yield %term
  }
  return %conv : !te.tensor<[1, 256, 14, 14], f32>
}

// The first layer of ResNet.
func.func @conv_stem(%x: !te.tensor<[1, 3, 224, 224], f32>, %w: !te.tensor<[64, 3, 7, 7], f32>)
    -> !te.tensor<[1, 64, 112, 112], f32> {
  %zero = arith.constant 0.0 : f32
  %padded = te.compute "padded" [%b : 1, %c : 3, %y : 230, %z : 230] : f32 {
    %pixel = te.read %x[%b, %c, %y - 3, %z - 3] if [%y >= 3, %y < 227, %z >= 3, %z < 227] else %zero
    te.yield %pixel
  }
  %conv = te.compute "conv" [%b : 1, %f : 64, %y : 112, %z : 112] sum [%c : 3, %dy : 7, %dz : 7] : f32 {
    %pixel = te.read %padded[%b, %c, %y * 2 + %dy, %z * 2 + %dz]
    %weight = te.read %w[%f, %c, %dy, %dz]
    %term = arith.mulf %pixel, %weight : f32
    te.yield %term
  }
  return %conv : !te.tensor<[1, 64, 112, 112], f32>
}

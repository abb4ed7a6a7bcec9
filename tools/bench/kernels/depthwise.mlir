// A layer of MobileNetV2, with one filter for each channel.
func.func @depthwise(%x: !te.tensor<[1, 144, 56, 56], f32>, %w: !te.tensor<[144, 1, 3, 3], f32>)
    -> !te.tensor<[1, 144, 56, 56], f32> {
  %zero = arith.constant 0.0 : f32
  %padded = te.compute "padded" [%b : 1, %c : 144, %y : 58, %z : 58] : f32 {
    %pixel = te.read %x[%b, %c, %y - 1, %z - 1] if [%y >= 1, %y < 57, %z >= 1, %z < 57] else %zero
    te.yield %pixel
  }
  %conv = te.compute "conv" [%b : 1, %f : 144, %y : 56, %z : 56] sum [%dy : 3, %dz : 3] : f32 {
    %pixel = te.read %padded[%b, %f, %y + %dy, %z + %dz]
    %weight = te.read %w[%f, 0, %dy, %dz]
    %term = arith.mulf %pixel, %weight : f32
    te.yield %term
  }
  return %conv : !te.tensor<[1, 144, 56, 56], f32>
}

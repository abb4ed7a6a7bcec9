func.func @conv_channels_last(%x: !te.tensor<[s, 56, 56, 128], f16>, %w: !te.tensor<[128, 3, 3, 128], f16>)
    -> !te.tensor<[s, 56, 56, 128], f16> {
  %zero = arith.constant 0.0 : f16
  %conv = te.compute "conv" [%b : s, %y : 56, %z : 56, %f : 128] sum [%dy : 3, %dz : 3, %c : 128] : f16 {
    %pixel = te.read %x[%b, %y + %dy - 1, %z + %dz - 1, %c]
        if [%y + %dy >= 1, %y + %dy <= 56, %z + %dz >= 1, %z + %dz <= 56] else %zero
    %weight = te.read %w[%f, %dy, %dz, %c]
    %term = arith.mulf %pixel, %weight : f16
    te.yield %term
  }
  return %conv : !te.tensor<[s, 56, 56, 128], f16>
}

// The pooling after the first layer of ResNet.
func.func @max_pool(%x: !te.tensor<[1, 64, 112, 112], f32>) -> !te.tensor<[1, 64, 56, 56], f32> {
  %lowest = arith.constant 0xFF800000 : f32
  %padded = te.compute "padded" [%b : 1, %c : 64, %y : 114, %z : 114] : f32 {
    %pixel = te.read %x[%b, %c, %y - 1, %z - 1] if [%y >= 1, %y < 113, %z >= 1, %z < 113] else %lowest
    te.yield %pixel
  }
  %pooled = te.compute "pooled" [%b : 1, %c : 64, %y : 56, %z : 56] max [%dy : 3, %dz : 3] : f32 {
    %pixel = te.read %padded[%b, %c, %y * 2 + %dy, %z * 2 + %dz]
    te.yield %pixel
  }
  return %pooled : !te.tensor<[1, 64, 56, 56], f32>
}

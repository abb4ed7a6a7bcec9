// A box of 3 x 3, as a pass along the rows and a pass down the columns.
func.func @blur(%x: !te.tensor<[h + 2, w + 2], f32>) -> !te.tensor<[h, w], f32> {
  %third = arith.constant 0.33333334 : f32
  %across = te.compute "across" [%y : h + 2, %z : w] : f32 {
    %a = te.read %x[%y, %z]
    %b = te.read %x[%y, %z + 1]
    %c = te.read %x[%y, %z + 2]
    %ab = arith.addf %a, %b : f32
    %abc = arith.addf %ab, %c : f32
    %mean = arith.mulf %abc, %third : f32
    te.yield %mean
  }
  %down = te.compute "down" [%y : h, %z : w] : f32 {
    %a = te.read %across[%y, %z]
    %b = te.read %across[%y + 1, %z]
    %c = te.read %across[%y + 2, %z]
    %ab = arith.addf %a, %b : f32
    %abc = arith.addf %ab, %c : f32
    %mean = arith.mulf %abc, %third : f32
    te.yield %mean
  }
  return %down : !te.tensor<[h, w], f32>
}

// Turns points of the plane, each a row [x, y], a quarter turn, then adds their squared length to x.

func.func @rotate(%points: !te.tensor<[n, 2], f32>) -> !te.tensor<[n, 2], f32> {
  %moved = te.compute "moved" [%i : n, %part : 2] : f32 {
    %x = te.read %points[%i, 0]
    %y = te.read %points[%i, 1]
    %z = cx.create %x, %y : f32
    %w = func.call @step(%z) : (!cx.complex<f32>) -> !cx.complex<f32>
    %re = cx.re %w
    %im = cx.im %w
    %is_real = tir.holds [%part == 0]
    %chosen = arith.select %is_real, %re, %im : f32
    te.yield %chosen
  }
  return %moved : !te.tensor<[n, 2], f32>
}

func.func private @step(%z: !cx.complex<f32>) -> !cx.complex<f32> {
  %minus_i = cx.constant (0.0 : f32, -1.0 : f32)
  %i = cx.conj %minus_i
  %turned = cx.mul %i, %z
  %mirrored = cx.conj %z
  %length = cx.mul %z, %mirrored
  %sum = cx.add %turned, %length
  return %sum : !cx.complex<f32>
}

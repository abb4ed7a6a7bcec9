func.func @layer_norm(%x: !te.tensor<[m, n], f32>, %scale: !te.tensor<[n], f32>,
                      %shift: !te.tensor<[n], f32>) -> !te.tensor<[m, n], f32> {
  %extent = tir.index n
  %length = arith.index_cast %extent : index to i32
  %count = arith.sitofp %length : i32 to f32
  %sum = te.compute "sum" [%i : m] sum [%k : n] : f32 {
    %a = te.read %x[%i, %k]
    te.yield %a
  }
  %centred = te.compute "centred" [%i : m, %j : n] : f32 {
    %a = te.read %x[%i, %j]
    %all = te.read %sum[%i]
    %mean = arith.divf %all, %count : f32
    %d = arith.subf %a, %mean : f32
    te.yield %d
  }
  %squares = te.compute "squares" [%i : m] sum [%k : n] : f32 {
    %d = te.read %centred[%i, %k]
    %square = arith.mulf %d, %d : f32
    te.yield %square
  }
  %factor = te.compute "factor" [%i : m] : f32 {
    %epsilon = arith.constant 1.0e-5 : f32
    %all = te.read %squares[%i]
    %variance = arith.divf %all, %count : f32
    %safe = arith.addf %variance, %epsilon : f32
    %r = math.rsqrt %safe : f32
    te.yield %r
  }
  %normed = te.compute "normed" [%i : m, %j : n] : f32 {
    %d = te.read %centred[%i, %j]
    %r = te.read %factor[%i]
    %g = te.read %scale[%j]
    %unit = arith.mulf %d, %r : f32
    %scaled = arith.mulf %unit, %g : f32
    %b = te.read %shift[%j]
    %y = arith.addf %scaled, %b : f32
    te.yield %y
  }
  return %normed : !te.tensor<[m, n], f32>
}

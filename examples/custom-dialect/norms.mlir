// The squared length of each row [re, im], four rows at a time.

func.func @norms(%points: !tir.buffer<[n, 2], f32>, %norms: !tir.buffer<[n], f32>) {
  tir.for %i : n {
    %x = tir.load %points[%i, 0]
    %y = tir.load %points[%i, 1]
    %z = cx.create %x, %y : f32
    %norm = cx.norm %z
    tir.store %norm, %norms[%i]
  }
  return
}

sched.sequence @by_fours for @norms {
  %i = sched.loop "i"
  %io, %ii = sched.split %i by [4] tail peel
  sched.tensorize %ii with "cx_norm_4"
}

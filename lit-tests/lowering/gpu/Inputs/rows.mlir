func.func @rows(%a: !tir.buffer<[n, 2], i32>) {
  tir.for block_y %i : n {
    tir.for thread_x %j : 2 {
      %e = tir.load %a[%i, %j]
      %twice = arith.addi %e, %e : i32
      tir.store %twice, %a[%i, %j]
    }
  }
  return
}

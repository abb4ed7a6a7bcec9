// Five steps of a quantum walk: the state, a column, is multiplied by the same unitary matrix each time.

func.func @walk(%step: !te.tensor<[n, n, 2], f32>, %state: !te.tensor<[n, 1, 2], f32>)
    -> !te.tensor<[n, 1, 2], f32> {
  %steps = cx.power %step to 5
  %final = cx.matmul %steps, %state
  return %final : !te.tensor<[n, 1, 2], f32>
}

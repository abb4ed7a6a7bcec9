// RUN: %S/Inputs/cases.sh %s

// Outside a declared reduction, no schedule changes how floats round.

func.func @round(%x: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
  // ARGS: --input [0.5,1.5,2.5]
  // RESULT: = [0, 2, 2]
  %c = te.compute "c" [%i : n] : f32 {
    %a = te.read %x[%i]
    %rounded = math.roundeven %a : f32
    te.yield %rounded
  }
  return %c : !te.tensor<[n], f32>
}

sched.sequence @round_lanes for @round {
  %i = sched.loop "i"
  %io, %ii = sched.split %i by [4]
  sched.vectorize %ii
}

func.func @maximum(%x: !te.tensor<[n, 2], f32>) -> !te.tensor<[n], f32> {
  // ARGS: --input [[nan,1],[1,nan]]
  // RESULT: = [nan, nan]
  %c = te.compute "c" [%i : n] max [%k : 2] : f32 {
    %a = te.read %x[%i, %k]
    te.yield %a
  }
  return %c : !te.tensor<[n], f32>
}

sched.sequence @maximum_lanes for @maximum {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  %io, %ii = sched.split %i by [4]
  sched.vectorize %ii
}

sched.sequence @maximum_in_parts for @maximum {
  %k = sched.loop "k"
  %partial = sched.rfactor %k
  sched.vectorize %k
}

// The results are x * 0, x + 0 and (x + 1) - x.
func.func @identities(%x: !te.tensor<[n], f32>) -> (!te.tensor<[n], f32>, !te.tensor<[n], f32>, !te.tensor<[n], f32>) {
  // ARGS: --input [inf,-0,1e8]
  // RESULT: = [nan, -0, 0]
  // RESULT: = [inf, 0, {{1e8|100000000}}]
  // RESULT: = [nan, 1, 0]
  %p = te.compute "p" [%i : n] : f32 {
    %one = arith.constant 1.0 : f32
    %a = te.read %x[%i]
    %next = arith.addf %a, %one : f32
    te.yield %next
  }
  %products, %sums, %differences = te.compute "c" [%j : n] : f32, f32, f32 {
    %zero = arith.constant 0.0 : f32
    %a = te.read %x[%j]
    %next = te.read %p[%j]
    %product = arith.mulf %a, %zero : f32
    %sum = arith.addf %a, %zero : f32
    %difference = arith.subf %next, %a : f32
    te.yield %product, %sum, %difference
  }
  return %products, %sums, %differences : !te.tensor<[n], f32>, !te.tensor<[n], f32>, !te.tensor<[n], f32>
}

sched.sequence @identities_inlined for @identities {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_inline %p
  %jo, %ji = sched.split %j by [4]
  sched.vectorize %ji
}

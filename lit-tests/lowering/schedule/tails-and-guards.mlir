// RUN: %S/Inputs/cases.sh %s

// Each iteration runs exactly once, and guarded accesses stay guarded.

func.func @sum(%x: !te.tensor<[10], i32>) -> !te.tensor<[], i32> {
  // ARGS: --input [1,2,3,4,5,6,7,8,9,10]
  // RESULT: i32 = 55
  %s = te.compute "s" [] sum [%k : 10] : i32 {
    %a = te.read %x[%k]
    te.yield %a
  }
  return %s : !te.tensor<[], i32>
}

sched.sequence @split_twice for @sum {
  %k = sched.loop "k"
  %ko, %ki = sched.split %k by [6]
  %k1, %k2 = sched.split %ki by [4]
  // CHECK: where [{{.*}}%k1 * 4 + %k2 < 6
}

sched.sequence @peeled_twice for @sum {
  %k = sched.loop "k"
  %ko, %ki = sched.split %k by [6] tail peel
  %k1, %k2 = sched.split %ki by [4] tail peel
}

// The buffer is longer than what is filled, so that a stray store shows on every target.
func.func @fill(%out: !tir.buffer<[16], i32>) {
  // ARGS: --input [0,0,0,0,0,0,0,0,0,0,5,5,5,5,5,5]
  // RESULT: = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 5, 5, 5, 5, 5, 5]
  %one = arith.constant 1 : i32
  tir.for %i : 10 {
    tir.block "fill" [%v = %i] {
      tir.store %one, %out[%v]
    }
  }
  return
}

sched.sequence @by_4 for @fill {
  %fill = sched.block "fill"
  %i = sched.loops %fill
  %io, %ii = sched.split %i by [4]
  %back = sched.cache_write %fill at %io
  %same, %lane = sched.loops %back
  sched.vectorize %ii
  sched.vectorize %lane
}

sched.sequence @by_16 for @fill {
  %fill = sched.block "fill"
  %i = sched.loops %fill
  %io, %ii = sched.split %i by [16]
  %back = sched.cache_write %fill at %io
  %same, %lane = sched.loops %back
  sched.vectorize %ii
  sched.vectorize %lane
}

func.func @window(%x: !te.tensor<[n], i32>) -> !te.tensor<[n], i32> {
  // ARGS: --input [1,2,3,4]
  // ARGS: --input [1,2,3,4] --bounds-checks
  // RESULT-COUNT-2: = [3, 6, 9, 7]
  %zero = arith.constant 0 : i32
  %padded = te.compute "padded" [%p : n + 2] : i32 {
    %a = te.read %x[%p - 1] if [%p >= 1, %p <= n] else %zero
    te.yield %a
  }
  %w = te.compute "w" [%i : n] sum [%k : 3] : i32 {
    %a = te.read %padded[%i + %k]
    te.yield %a
  }
  return %w : !te.tensor<[n], i32>
}

sched.sequence @padding_inlined for @window {
  %padded = sched.block "padded"
  sched.compute_inline %padded
  %w = sched.block "w"
  %i, %k = sched.loops %w
  %io, %ii = sched.split %i by [4]
  sched.reorder %k, %ii
  sched.vectorize %ii
  // CHECK: tir.load %x[%vi + %vk - 1] if [
}

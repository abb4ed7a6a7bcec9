// RUN: %S/Inputs/cases.sh %s

// Integer arithmetic keeps its meaning in every lane, and when it is inlined into an index.

func.func @floored(%a: !te.tensor<[n], i32>, %b: !te.tensor<[n], i32>) -> (!te.tensor<[n], i32>, !te.tensor<[n], index>) {
  // ARGS: --input [-7,7,-2147483648] --input [2,-2,3]
  // RESULT: = [-4, -4, -715827883]
  // RESULT: = [1, -1, 1]
  %quotients, %remainders = te.compute "c" [%i : n] : i32, index {
    %x = te.read %a[%i]
    %y = te.read %b[%i]
    %wide_x = arith.index_cast %x : i32 to index
    %wide_y = arith.index_cast %y : i32 to index
    %quotient = arith.floordivsi %x, %y : i32
    %remainder = tir.index %wide_x mod %wide_y
    te.yield %quotient, %remainder
  }
  return %quotients, %remainders : !te.tensor<[n], i32>, !te.tensor<[n], index>
}

sched.sequence @floored_lanes for @floored {
  %i = sched.loop "i"
  %io, %ii = sched.split %i by [4]
  sched.vectorize %ii
}

// Element 0 is (4 * 1 + -1) / 4, truncated.
func.func @truncated() -> !te.tensor<[2], index> {
  // ARGS:
  // RESULT: = [0, 1]
  %c = te.compute "c" [%i : 2] : index {
    %four = arith.constant 4 : index
    %dividend = tir.index (%i + 1) * 4 - 1
    %quotient = arith.divsi %dividend, %four : index
    te.yield %quotient
  }
  return %c : !te.tensor<[2], index>
}

sched.sequence @truncated_lanes for @truncated {
  %i = sched.loop "i"
  sched.vectorize %i
}

sched.sequence @truncated_copies for @truncated {
  %i = sched.loop "i"
  sched.unroll %i
}

func.func @rotated(%x: !te.tensor<[4], i32>) -> !te.tensor<[4], i32> {
  // ARGS: --input [0,1,2,3]
  // RESULT: = [2, 3, 0, 1]
  %c = te.compute "c" [%i : 4] : i32 {
    %a = te.read %x[(%i + 2) mod 4]
    te.yield %a
  }
  return %c : !te.tensor<[4], i32>
}

sched.sequence @rotated_lanes for @rotated {
  %i = sched.loop "i"
  sched.vectorize %i
}

func.func @wrapped(%x: !te.tensor<[n], i8>) -> !te.tensor<[n], i8> {
  // ARGS: --input [100]
  // RESULT: = [-28]
  %two = arith.constant 2 : i8
  %p = te.compute "p" [%i : n] : i8 {
    %a = te.read %x[%i]
    %twice = arith.muli %a, %two : i8
    te.yield %twice
  }
  %c = te.compute "c" [%j : n] : i8 {
    %a = te.read %p[%j]
    %half = arith.divsi %a, %two : i8
    te.yield %half
  }
  return %c : !te.tensor<[n], i8>
}

sched.sequence @wrapped_lanes for @wrapped {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_inline %p
  %jo, %ji = sched.split %j by [4]
  sched.vectorize %ji
}

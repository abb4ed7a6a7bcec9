// RUN: %S/Inputs/cases.sh %s

// Each output starts once, spare lanes hold the identity, and only a combiner is regrouped.

func.func @greatest(%x: !te.tensor<[n], i32>) -> !te.tensor<[], i32> {
  // ARGS: --input [-5,-3,-9,-4,-7]
  // RESULT: i32 = -3
  %m = te.compute "m" [] max [%k : n] : i32 {
    %a = te.read %x[%k]
    te.yield %a
  }
  return %m : !te.tensor<[], i32>
}

sched.sequence @spare_lanes for @greatest {
  %k = sched.loop "k"
  %ko, %ki = sched.split %k by [4]
  %partial = sched.rfactor %ki
  sched.vectorize %ki
}

sched.sequence @short_last_part for @greatest {
  %k = sched.loop "k"
  %ko, %ki = sched.split %k by [4]
  %partial = sched.rfactor %ko
}

sched.sequence @padded for @greatest {
  %m = sched.block "m"
  sched.pad %m to [4]
}

func.func @from_ten(%x: !te.tensor<[4], i32>) -> !te.tensor<[], i32> {
  // ARGS: --input [1,2,3,4]
  // RESULT: i32 = 20
  %ten = arith.constant 10 : i32
  %s = te.compute "s" [] sum [%k : 4] init(%ten) : i32 {
    %a = te.read %x[%k]
    te.yield %a
  }
  return %s : !te.tensor<[], i32>
}

sched.sequence @two_parts for @from_ten {
  %k = sched.loop "k"
  %ko, %ki = sched.split %k by [2]
  %partial = sched.rfactor %ko
  sched.parallel %ko
}

func.func @subtract(%x: !te.tensor<[4], i32>) -> !te.tensor<[], i32> {
  // ARGS: --input [1,2,3,4]
  // RESULT: i32 = -10
  %zero = arith.constant 0 : i32
  %d = te.compute "d" [] reduce [%k : 4] init(%zero) : i32 {
    %a = te.read %x[%k]
    te.yield %a
  } combine (%so_far, %new) {
    %less = arith.subi %so_far, %new : i32
    te.yield %less
  }
  return %d : !te.tensor<[], i32>
}

sched.sequence @in_order for @subtract {
  %k = sched.loop "k"
  %ko, %ki = sched.split %k by [3]
}

sched.sequence @regrouped for @subtract {
  %k = sched.loop "k"
  %ko, %ki = sched.split %k by [2]
  %partial = sched.rfactor %ko
  // ERROR: cannot regroup "d"
}

func.func @rows(%x: !tir.buffer<[m, n], i32>, %out: !tir.buffer<[m], i32>) {
  // ARGS: --input [[1,2],[3,4]] --input [100,-100]
  // RESULT: = [3, 7]
  tir.for %i : m {
    tir.for %k : n {
      tir.block "s" [%vi = %i] reduce [%vk = %k] {
        tir.init {
          %zero = arith.constant 0 : i32
          tir.store %zero, %out[%vi]
        }
        %old = tir.load %out[%vi]
        %a = tir.load %x[%vi, %vk]
        %new = arith.addi %old, %a : i32
        tir.store %new, %out[%vi]
      }
    }
  }
  return
}

sched.sequence @reduce_loop_outermost for @rows {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  sched.reorder %k, %i
}

sched.sequence @and_cached for @rows {
  %s = sched.block "s"
  %i, %k = sched.loops %s
  sched.reorder %k, %i
  %back = sched.cache_write %s at %k
}

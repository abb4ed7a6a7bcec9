// RUN: %S/Inputs/cases.sh %s

func.func @gated(%x: !te.tensor<[n, 3], i32>, %y: !te.tensor<[n], i32>) -> !te.tensor<[n], i32> {
  // ARGS: --dim n=5
  %s = te.compute "s" [%i : n] sum [%k : 3] : i32 {
    %a = te.read %x[%i, %k]
    te.yield %a
  }
  %side = te.compute "side" [%i : n] : i32 {
    %a = te.read %y[%i]
    %twice = arith.addi %a, %a : i32
    te.yield %twice
  }
  %middle = te.compute "middle" [%i : n] : i32 {
    %a = te.read %s[%i]
    %b = te.read %side[%i]
    %product = arith.muli %a, %b : i32
    te.yield %product
  }
  %last = te.compute "last" [%i : n] : i32 {
    %a = te.read %middle[%i]
    %b = te.read %s[%i]
    %mixed = arith.xori %a, %b : i32
    te.yield %mixed
  }
  return %last : !te.tensor<[n], i32>
}

sched.sequence @after_a_reduction for @gated {
  %s = sched.block "s"
  %last = sched.inline_consumers %s
  %i, %k = sched.loops %s
  sched.reverse_compute_at %last, %i
  // CHECK: tir.block "s"
  // CHECK-NOT: tir.block
  // CHECK: tir.block "last"
  // CHECK: arith.addi
  // CHECK: arith.muli
  // CHECK: arith.xori
}

sched.sequence @into_a_map for @chain {
  %p = sched.block "p"
  %all = sched.inline_consumers %p
  // CHECK: tir.block "p"
  // CHECK: arith.subi
  // CHECK-NOT: tir.block
}

sched.sequence @no_consumer for @blur {
  %c = sched.block "c"
  %all = sched.inline_consumers %c
  // ERROR: no block reads what "c" writes
}

sched.sequence @two_ends for @fork {
  %p = sched.block "p"
  %all = sched.inline_consumers %p
  // ERROR: the consumers of "p" end in both "copy" and "mirror"
}

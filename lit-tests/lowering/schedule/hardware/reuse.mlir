// RUN: %S/../Inputs/cases.sh %s

func.func @padded(%x: !te.tensor<[m, n], i32>) -> !te.tensor<[m, n], i32> {
  // ARGS: --input [[1,2,3],[4,5,6]]
  // RESULT: 12, 21, 16], [12, 21, 16
  // ARGS: --dim m=1,n=0
  %zero = arith.constant 0 : i32
  %y = te.compute "y" [%i : m, %j : n] sum [%r : 3, %c : 3] : i32 {
    %a = te.read %x[%i + %r - 1, %j + %c - 1] if [%i + %r >= 1, %i + %r <= m, %j + %c >= 1, %j + %c <= n] else %zero
    te.yield %a
  }
  return %y : !te.tensor<[m, n], i32>
}

sched.sequence @lines_and_window for @padded {
  %y = sched.block "y"
  %i, %j, %r, %c = sched.loops %y
  %feed = sched.reuse_at %y, "x" at %i
  // The port proves that each element is read once, in order.
  sched.port %feed, "x" axis
  // CHECK: %x_window = tir.alloc overread : !tir.buffer<[3, 3], i32, scope = local>
  // CHECK-NEXT: hls.partition %x_window complete
  // CHECK-NEXT: %x_lines = tir.alloc overread : !tir.buffer<[2, n + 2], i32, scope = local>
  // CHECK-NEXT: hls.partition %x_lines complete axis 0
  // CHECK-NEXT: tir.for %i : -2 to m
  // CHECK-NEXT: tir.for %j : -2 to n
  // CHECK: tir.load %x_window[%vr, %vc]
}

sched.sequence @window_alone for @padded {
  %y = sched.block "y"
  %i, %j, %r, %c = sched.loops %y
  %feed = sched.reuse_at %y, "x" at %j
  // CHECK-NOT: %x_lines
  // CHECK-COUNT-3: tir.load %x[
}

sched.sequence @fed_by_a_stream for @blur {
  %c = sched.block "c"
  %j = sched.loops %c
  %feed = sched.reuse_at %c, "p" at %j
  sched.stream %feed, "p"
  // CHECK: hls.stage "c"
  // CHECK: hls.read %p_stream
}

sched.sequence @nothing_shared for @blur {
  %p = sched.block "p"
  %i = sched.loops %p
  %feed = sched.reuse_at %p, "x" at %i
  // ERROR: cannot reuse %x along %i: "p" reads %x[%i], which no later iteration reads again
}

sched.sequence @in_leaps for @convolve {
  %y = sched.block "c"
  %i, %k = sched.loops %y
  %io, %ii = sched.split %i by [4]
  %feed = sched.reuse_at %y, "x" at %io
  // ERROR: which is not in a window of constant size that moves by one
}

sched.sequence @written for @convolve {
  %y = sched.block "c"
  %i, %k = sched.loops %y
  %feed = sched.reuse_at %y, "c" at %i
  // ERROR: cannot reuse %c along %i: "c" writes %c[%i]
}

sched.sequence @elsewhere for @blur {
  %c = sched.block "c"
  %i = sched.loop "i"
  %feed = sched.reuse_at %c, "p" at %i
  // ERROR: "c" is not inside that loop
}

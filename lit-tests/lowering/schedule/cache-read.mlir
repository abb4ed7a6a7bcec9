// RUN: %S/Inputs/cases.sh %s

sched.sequence @whole for @matmul {
  %c = sched.block "c"
  %copy = sched.cache_read %c, "b"
  // CHECK: %b_local = tir.alloc : !tir.buffer<[k, n], f32, scope = local>
  // CHECK: tir.block "b_local"
  // CHECK: tir.block "c"
  // CHECK: tir.load %b_local[%vk, %vj]
}

sched.sequence @per_tile for @convolve {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  %io, %ii = sched.split %i by [4]
  %copy = sched.cache_read %c, "x" in shared at %io
  // CHECK: tir.for %io
  // CHECK-NEXT: %x_shared = tir.alloc : {{.*}} scope = shared>
  // CHECK-NEXT: tir.for %ax0 : 6
  // CHECK-NEXT: tir.block "x_shared" [%v0 = %io * 4 + %ax0] where
}

sched.sequence @by_position for @in_place {
  %add = sched.block "add"
  %copy = sched.cache_read %add, 1
  // CHECK: tir.block "t_local"
}

sched.sequence @stale for @in_place {
  %square = sched.block "square"
  %copy = sched.cache_read %square, "a"
  // ERROR: a copy would go stale: "square" writes %a[%j]
}

sched.sequence @unknown_buffer for @convolve {
  %c = sched.block "c"
  %copy = sched.cache_read %c, "y"
  // ERROR: expected one of the buffers of "c", which are {{.*}}%x, %w{{.*}}, found "y"
}

sched.sequence @foreign_loop for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %copy = sched.cache_read %p, "x" at %j
  // ERROR: expected %j among the loops of "p"
}

sched.sequence @made_further_in for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_at %p, %j
  %copy = sched.cache_read %c, "p"
  // ERROR: %p is made further in than the cache would be
}

func.func @two_readers(%a: !te.tensor<[n, 6], f32>) -> !te.tensor<[n, 6], f32> {
  // ARGS: --dim n=3
  %top = te.compute "top" [%i : n] max [%k : 6] : f32 {
    %x = te.read %a[%i, %k]
    te.yield %x
  }
  %gap = te.compute "gap" [%i : n, %j : 6] : f32 {
    %x = te.read %a[%i, %j]
    %y = te.read %top[%i]
    %d = arith.subf %y, %x : f32
    te.yield %d
  }
  return %gap : !te.tensor<[n, 6], f32>
}

sched.sequence @for_all for @two_readers {
  %top = sched.block "top"
  %gap = sched.block "gap"
  %i, %j = sched.loops %gap
  sched.compute_at %top, %i
  %copy = sched.cache_read %gap, "a" at %i for_all
  // CHECK: tir.block "a_local"
  // CHECK: tir.block "top"
  // CHECK: tir.load %a_local[
  // CHECK: tir.block "gap"
  // CHECK: tir.load %a_local[
}

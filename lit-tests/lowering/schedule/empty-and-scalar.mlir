// RUN: %S/Inputs/cases.sh %s

// Extent zero and rank zero are ordinary shapes.

func.func @negate_and_reshape(%x: !te.tensor<[n, 3], f32>) -> !te.tensor<[3, n], f32> {
  // ARGS: --dim n=0
  // RESULT: f32[3, 0] = []
  %p = te.compute "p" [%i : n, %j : 3] : f32 {
    %a = te.read %x[%i, %j]
    %negated = arith.negf %a : f32
    te.yield %negated
  }
  %c = te.compute "c" [%r : 3, %s : n] : f32 {
    %a = te.read %p[(%r * n + %s) floordiv 3, (%r * n + %s) mod 3]
    te.yield %a
  }
  return %c : !te.tensor<[3, n], f32>
}

// The fused loop divides by n.
sched.sequence @fused for @negate_and_reshape {
  %p = sched.block "p"
  %c = sched.block "c"
  %r, %s = sched.loops %c
  %rs = sched.fuse %r, %s
  %outer, %inner = sched.split %rs by [4]
  sched.compute_at %p, %outer
  sched.parallel %outer
  sched.vectorize %inner
}

func.func @product(%a: !tir.buffer<[m, k], i32>, %b: !tir.buffer<[k, n], i32>, %c: !tir.buffer<[m, n], i32>) {
  // ARGS: --input [[],[]] --input [] --input [[1,2,3],[4,5,6]] --dim n=3
  // RESULT: = [ [0, 0, 0], [0, 0, 0] ]
  tir.for %i : m {
    tir.for %j : n {
      tir.for %k : k {
        tir.block "c" [%vi = %i, %vj = %j] reduce [%vk = %k] {
          tir.init {
            %zero = arith.constant 0 : i32
            tir.store %zero, %c[%vi, %vj]
          }
          %x = tir.load %a[%vi, %vk]
          %y = tir.load %b[%vk, %vj]
          %old = tir.load %c[%vi, %vj]
          %p = arith.muli %x, %y : i32
          %new = arith.addi %old, %p : i32
          tir.store %new, %c[%vi, %vj]
        }
      }
    }
  }
  return
}

sched.sequence @empty_loop_outermost for @product {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  sched.reorder %ko, %i, %j
  %back = sched.cache_write %c at %i
}

sched.sequence @empty_parts for @product {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  %partial = sched.rfactor %ko
}

sched.sequence @empty_tiles for @product {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.reorder %k, %i, %j
  %tile = sched.blockize %i
}

func.func @no_axes(%x: !te.tensor<[], i32>) -> !te.tensor<[], i32> {
  // ARGS: --input 7
  // RESULT: i32 = 7
  %s = te.compute "s" [] sum [] : i32 {
    %a = te.read %x[]
    te.yield %a
  }
  return %s : !te.tensor<[], i32>
}

sched.sequence @cached_scalar for @no_axes {
  %s = sched.block "s"
  %fetch = sched.cache_read %s, "x"
  %back = sched.cache_write %s
}

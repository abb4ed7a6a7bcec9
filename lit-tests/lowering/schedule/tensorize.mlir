// RUN: %S/Inputs/cases.sh %s

sched.sequence @outer_product for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %init = sched.decompose_reduction %c before %i
  %io, %ii = sched.split %i by [4] tail peel
  %jo, %ji = sched.split %j by [16] tail peel
  %rest = sched.fission %ii after %jo
  sched.reorder %jo, %k, %ii, %ji
  sched.tensorize %ii with "outer_f32_4x16"
  // CHECK: tir.for %k : k
  // CHECK-NEXT: tir.block "c" {
  // CHECK-NEXT: tir.vload %b[%k, %jo * 16] : vector<16xf32>
  // CHECK-NEXT: tir.load %a[%io * 4, %k]
  // CHECK: tir.vstore %{{.*}}, %c[%io * 4 + 3, %jo * 16]
}

sched.sequence @a_block_of_tiles for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %other = sched.specialize %c if [m mod 4 == 0, n mod 16 == 0]
  %io, %jo, %ii, %ji = sched.tile %i, %j by [4, 16]
  sched.reorder %k, %ii, %ji
  %tile = sched.blockize %ii
  sched.tensorize %tile with "outer_f32_4x16"
  // CHECK: tir.block "c_tile"
  // CHECK-NEXT: tir.init
  // CHECK: tir.vload %b[%vko, %vjo * 16]
}

// The column of %b is not contiguous.
sched.sequence @dot_product for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [16] tail peel
  %io, %ii = sched.split %i by [2]
  sched.tensorize %c with "dot_f32_16"
  sched.parallel %io
  // CHECK: tir.block "c" where [%io * 2 + %ii < m]
  // CHECK-NEXT: tir.vload %a[%io * 2 + %ii, %ko * 16]
  // CHECK: tir.pack
  // CHECK: tir.reduce sum
}

func.func @quantized(%a: !te.tensor<[n, 32], i8>, %b: !te.tensor<[2, 32], i8>) -> !te.tensor<[n], i32> {
  // ARGS: --dim n=5
  %c = te.compute "c" [%i : n] sum [%k : 32] : i32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[1, %k]
    %wide_x = arith.extsi %x : i8 to i32
    %wide_y = arith.extsi %y : i8 to i32
    %p = arith.muli %wide_y, %wide_x : i32
    te.yield %p
  }
  return %c : !te.tensor<[n], i32>
}

sched.sequence @bytes for @quantized {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  %ko, %ki = sched.split %k by [16]
  sched.tensorize %ki with "dot_i8_16"
  // CHECK: tir.block "c_init"
  // CHECK: tir.vload %b[1, %ko * 16] : vector<16xi8>
  // CHECK: tir.reduce sum
}

sched.sequence @other_type for @quantized {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  %ko, %ki = sched.split %k by [16]
  sched.tensorize %ki with "dot_f32_16"
  // ERROR: cannot replace %ki by "dot_f32_16": expected an operand of type f32, found i32
  // ERROR: the tile is here
  // ERROR: <intrinsic dot_f32_16>:8:
  // ERROR: the description is here
}

sched.sequence @other_stride for @quantized {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  %ko, %ki = sched.split %k by [2]
  sched.reorder %ki, %ko
  sched.tensorize %ko with "dot_i8_16"
  // ERROR: expected %a[%k] from a fixed base, found %b[1, {{.*}}%ko * 2
}

sched.sequence @other_extent for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [8]
  sched.tensorize %ki with "dot_f32_16"
  // ERROR: expected an extent of 16, but %ki has 8
}

sched.sequence @other_depth for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.tensorize %j with "dot_f32_16"
  // ERROR: expected a nest of depth 1, found one of depth 2
}

sched.sequence @guard_in_the_tile for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [16]
  sched.tensorize %ki with "dot_f32_16"
  // ERROR: the tile is whole only where %ko * 16 + %ki < k; split with `tail peel`, or pad
}

sched.sequence @imperfect for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.compute_at %p, %j
  sched.tensorize %j with "dot_i8_16"
  // ERROR: expected a perfect nest around loads, stores and pure ops
}

sched.sequence @too_few_loops for @blur {
  %c = sched.block "c"
  sched.tensorize %c with "outer_f32_4x16"
  // ERROR: expected "c" to hold one loop, or to lie in 2
}

sched.sequence @loses_a_kind for @quantized {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  %ko, %ki = sched.split %k by [16]
  sched.unroll %ki
  sched.tensorize %ki with "dot_i8_16"
  // ERROR: expected a serial loop, but %ki is already `unroll`
}

sched.sequence @misspelt for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.tensorize %k with "dot_f32_6"
  // ERROR: there is no intrinsic "dot_f32_6"; did you mean "dot_f32_16"?
}

func.func @by_hand(%a: !tir.buffer<[18], f32>, %out: !tir.buffer<[], f32>) {
  // ARGS: --input [1,-1,0,1,2,1,0,-1,1,1,0,2,-1,1,0,1,-2,3] --input 5
  tir.for %relaxed : 1 to 17 {
    %x = tir.load %a[%relaxed]
    %old = tir.load %a[17]
    %p = arith.mulf %x, %x fastmath<fast> : f32
    %new = arith.addf %p, %old fastmath<reassoc,contract> : f32
    tir.store %new, %a[17]
  }
  tir.for %overlapping : 16 {
    %x = tir.load %a[%overlapping]
    %old = tir.load %a[3]
    %p = arith.mulf %x, %x fastmath<contract> : f32
    %new = arith.addf %p, %old fastmath<reassoc,contract> : f32
    tir.store %new, %a[3]
  }
  tir.for %strict : 16 {
    %x = tir.load %a[%strict]
    %old = tir.load %out[]
    %p = arith.mulf %x, %x : f32
    %new = arith.addf %p, %old : f32
    tir.store %new, %out[]
  }
  tir.for %subtracting : 16 {
    %x = tir.load %a[%subtracting]
    %old = tir.load %out[]
    %new = arith.subf %old, %x : f32
    tir.store %new, %out[]
  }
  tir.for %elsewhere : 16 {
    %x = tir.load %a[%elsewhere]
    %old = tir.load %a[17]
    %p = arith.mulf %x, %x fastmath<contract> : f32
    %new = arith.addf %p, %old fastmath<reassoc,contract> : f32
    tir.store %new, %a[16]
  }
  %early = tir.load %out[]
  tir.for %stale : 16 {
    %x = tir.load %a[%stale]
    %p = arith.mulf %x, %x fastmath<contract> : f32
    %new = arith.addf %p, %early fastmath<reassoc,contract> : f32
    tir.store %new, %out[]
  }
  tir.for %guarded : 16 {
    %x = tir.load %a[%guarded] if [%guarded < 9] else %early
    %old = tir.load %out[]
    %p = arith.mulf %x, %x fastmath<contract> : f32
    %new = arith.addf %p, %old fastmath<reassoc,contract> : f32
    tir.store %new, %out[]
  }
  return
}

sched.sequence @disjoint_parts_of_one_buffer for @by_hand {
  %k = sched.loop "relaxed"
  sched.tensorize %k with "dot_f32_16"
  // CHECK: tir.vload %a[1] : vector<16xf32>
}

sched.sequence @overlap for @by_hand {
  %k = sched.loop "overlapping"
  sched.tensorize %k with "dot_f32_16"
  // ERROR: %c and %a may overlap: `tir.store` writes %a[3], and `tir.load` reads %a[%overlapping]
}

sched.sequence @undeclared_sum for @by_hand {
  %k = sched.loop "strict"
  sched.tensorize %k with "dot_f32_16"
  // ERROR: it rounds differently, so `arith.addf` needs fastmath<reassoc,contract> or a declared reduction
}

sched.sequence @other_op for @by_hand {
  %k = sched.loop "subtracting"
  sched.tensorize %k with "dot_f32_16"
  // ERROR: expected `arith.addf`, found `arith.subf`
}

sched.sequence @other_base for @by_hand {
  %k = sched.loop "elsewhere"
  sched.tensorize %k with "dot_f32_16"
  // ERROR: %a[17] cannot be %c[], as %c already lies elsewhere
}

sched.sequence @guarded_read for @by_hand {
  %k = sched.loop "guarded"
  sched.tensorize %k with "dot_f32_16"
  // ERROR: %a[%guarded] is read only where
}

sched.sequence @read_outside for @by_hand {
  %k = sched.loop "stale"
  sched.tensorize %k with "dot_f32_16"
  // ERROR: %out[] is read outside the tile
}

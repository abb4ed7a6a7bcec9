// RUN: %S/Inputs/cases.sh %s

sched.sequence @init_starts_a_tile for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %io, %jo, %ii, %ji = sched.tile %i, %j by [4, 8]
  sched.reorder %k, %ii, %ji
  %tile = sched.blockize %ii
  %a, %b, %d = sched.loops %tile
  sched.reorder %d, %b, %a
  sched.parallel %a
  // CHECK: tir.for %k : k
  // CHECK-NEXT: tir.for %jo
  // CHECK-NEXT: tir.for parallel %io
  // CHECK-NEXT: tir.block "c_tile" [%vio = %io, %vjo = %jo] reduce [%vko = %k] {
  // CHECK-NEXT: tir.init {
  // CHECK-NEXT: tir.for %ii : 4
  // CHECK-NEXT: tir.for %ji : 8
  // CHECK-NEXT: tir.if [%vio * 4 + %ii < m, %vjo * 8 + %ji < n]
  // CHECK: tir.block "c" [%vi = %vio * 4 + %ii, %vj = %vjo * 8 + %ji] reduce [%vk = %vko] where
  // CHECK-NOT: tir.init
}

sched.sequence @init_stays_inside for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jo, %ji = sched.split %j by [8]
  %tile = sched.blockize %ji
  %ij = sched.fuse %i, %jo
  // CHECK: tir.block "c_tile" [%vio = %ij floordiv
  // CHECK-NEXT: tir.for %ji : 8
  // CHECK: tir.block "c"
  // CHECK-NEXT: tir.init
}

sched.sequence @part_of_a_reduction for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  %tile = sched.blockize %ki
  %k0, %k1 = sched.split %ko by [2]
  sched.reorder %k1, %k0
  %init = sched.decompose_reduction %tile before %i
  // CHECK: tir.block "c_tile_init"
  // CHECK: tir.block "c_tile" [%vio = %i, %vjo = %j] reduce [%vko = %k1 + %k0 * 2] where
  // CHECK: tir.block "c" [%vi = %vio, %vj = %vjo] reduce [%vk = %vko * 4 + %ki]
}

sched.sequence @two_blocks for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %j0, %j1, %j2 = sched.split %j by [2, 2]
  sched.compute_at %p, %j1
  %tile = sched.blockize %j1
  sched.parallel %j0
  // CHECK: tir.block "c_tile" [%vio = %j0]
  // CHECK: tir.block "p" [%vi = %vio * 4 + %j1 * 2 + %i]
  // CHECK: tir.block "c" [%vj = %vio * 4 + %j1 * 2 + %j2]
}

sched.sequence @without_blocks for @plain {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %jo, %ji = sched.split %j by [4]
  %tile = sched.blockize %ji
  // CHECK: tir.block "ji_tile" [%vjo = %jo] ordered [%vi = %i]
  // CHECK: tir.store %sum, %a[%vi, %vjo * 4 + %ji]
}

sched.sequence @twice for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  %inner = sched.blockize %ki
  %outer = sched.blockize %j
  // CHECK: tir.block "c_tile_1" [%vioo = %i]
  // CHECK: tir.block "c_tile"
}

sched.sequence @fused_and_split for @chain {
  %p = sched.block "p"
  %c = sched.block "c"
  %r, %s = sched.loops %c
  %rs = sched.fuse %r, %s
  %outer, %inner = sched.split %rs by [4]
  %tile = sched.blockize %inner
  // CHECK: tir.block "c_tile" {{.*}}[%vouter = %outer]
}

sched.sequence @across_its_edge for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %tile = sched.blockize %k
  sched.reorder %k, %j
  // ERROR: expected %j to hold %k and nothing else
}

sched.sequence @still_a_reduction for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  %tile = sched.blockize %ki
  sched.parallel %ko
  // ERROR: cannot make %ko `parallel`
}

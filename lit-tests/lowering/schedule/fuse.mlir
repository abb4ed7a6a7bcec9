// RUN: %S/Inputs/cases.sh %s

sched.sequence @symbolic for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ij = sched.fuse %i, %j
  sched.parallel %ij
  // CHECK: tir.for parallel %ij : m * n
  // CHECK: tir.block "c" [%vi = %ij floordiv n, %vj = %ij mod n]
}

sched.sequence @three for @chain {
  %p = sched.block "p"
  %c = sched.block "c"
  %r, %s = sched.loops %c
  %so, %si = sched.split %s by [4]
  %all = sched.fuse %r, %so, %si
  // CHECK: tir.for %all :
  // CHECK-NEXT: tir.block "c"
}

sched.sequence @without_blocks for @plain {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %ij = sched.fuse %i, %j
  // CHECK: tir.for %ij : {{.*}}max(
  // CHECK: tir.store %sum, %a[%ij floordiv n + 1, %ij mod n]
}

sched.sequence @not_adjacent for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ik = sched.fuse %i, %k
  // ERROR: expected %i to hold %k and nothing else
}

sched.sequence @spatial_with_reduce for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jk = sched.fuse %j, %k
  // ERROR: "c" reduces over only one of %j and %k; decompose the reduction first
}

sched.sequence @not_a_box for @triangle {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %ij = sched.fuse %i, %j
  // ERROR: the bounds of %j depend on a loop to be fused
}

sched.sequence @not_serial for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  sched.parallel %j
  %ij = sched.fuse %i, %j
  // ERROR: expected a serial loop, but %j is already `parallel`
}

sched.sequence @overflow for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %io, %ii = sched.split %i by [4294967296]
  %jo, %ji = sched.split %j by [4294967296]
  sched.reorder %jo, %ii
  %huge = sched.fuse %ii, %ji
  // ERROR: the extent of the fused loop overflows 64 bits
}

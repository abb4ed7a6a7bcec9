// RUN: %S/Inputs/cases.sh %s

sched.sequence @windows for @convolve {
  %c = sched.block "c"
  %copy = sched.reindex %c, "x"
  // CHECK: %x_reindexed = tir.alloc : !tir.buffer<[n, 3], i32>
  // CHECK: tir.load %x[%vi + %vk]
  // CHECK: tir.block "c"
  // CHECK: tir.load %x_reindexed[%vi, %vk]
}

sched.sequence @after_a_split for @convolve {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  %io, %ii = sched.split %i by [4]
  %copy = sched.reindex %c, "x"
  // CHECK: tir.load %x_reindexed[%vi, %vk]
}

sched.sequence @by_hand for @in_place {
  %save = sched.block "save"
  %copy = sched.reindex %save, "a"
  // CHECK: tir.load %a_reindexed[%v]
}

sched.sequence @stale for @in_place {
  %square = sched.block "square"
  %copy = sched.reindex %square, "a"
  // ERROR: a copy would go stale: "square" writes %a[%j]
}

sched.sequence @a_scan for @scan {
  %s = sched.block "s"
  %copy = sched.reindex %s, "x"
  // ERROR: cannot give "s" new loops: it has ordered axes
}

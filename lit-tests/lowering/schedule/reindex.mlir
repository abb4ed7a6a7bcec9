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

sched.sequence @updated_in_place for @in_place {
  %square = sched.block "square"
  %copy = sched.reindex %square, "a"
  // CHECK: tir.block "square_fetch"
  // CHECK: tir.store %square, %a_global[%v]
}

sched.sequence @a_scan for @scan {
  %s = sched.block "s"
  %copy = sched.reindex %s, "x"
  // ERROR: cannot give "s" new loops: it has ordered axes
}

sched.sequence @a_result for @convolve {
  %c = sched.block "c"
  %back = sched.reindex %c, "c"
  // CHECK: tir.store %{{.*}}, %c_global[%vi]
  // CHECK: tir.block "c_global"
}

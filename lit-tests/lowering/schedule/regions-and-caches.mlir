// RUN: %S/Inputs/cases.sh %s

// Every element that is read was produced earlier, in storage that is still live.

func.func @windows() -> !te.tensor<[5], i32> {
  // ARGS:
  // RESULT: = [5, 14, 29, 50, 77]
  %p = te.compute "p" [%i : 7] : i32 {
    %square = tir.index %i * %i
    %a = arith.index_cast %square : index to i32
    te.yield %a
  }
  %c = te.compute "c" [%j : 5] : i32 {
    %first = te.read %p[%j]
    %second = te.read %p[%j + 1]
    %third = te.read %p[%j + 2]
    %two = arith.addi %first, %second : i32
    %three = arith.addi %two, %third : i32
    te.yield %three
  }
  return %c : !te.tensor<[5], i32>
}

sched.sequence @per_tile for @windows {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [2]
  sched.compute_at %p, %jo
}

sched.sequence @cached for @windows {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [2]
  sched.compute_at %p, %jo
  %fetch = sched.cache_read %c, "p" at %jo
  %back = sched.cache_write %p at %jo
}

sched.sequence @sliding for @windows {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [2]
  sched.compute_at %p, %jo
  sched.slide %p
  // CHECK: tir.alloc : !tir.buffer<[4], i32>
}

func.func @reversed() -> !te.tensor<[7], i32> {
  // ARGS:
  // RESULT: = [36, 25, 16, 9, 4, 1, 0]
  %p = te.compute "p" [%i : 7] : i32 {
    %square = tir.index %i * %i
    %a = arith.index_cast %square : index to i32
    te.yield %a
  }
  %c = te.compute "c" [%j : 7] : i32 {
    %a = te.read %p[6 - %j]
    te.yield %a
  }
  return %c : !te.tensor<[7], i32>
}

sched.sequence @reversed_tiles for @reversed {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [3]
  sched.compute_at %p, %jo
}

func.func @rows() -> !te.tensor<[2, 3], i32> {
  // ARGS:
  // RESULT: = [ [1, 2, 3], [4, 5, 6] ]
  %p = te.compute "p" [%i : 2, %j : 3] : i32 {
    %position = tir.index %i * 3 + %j
    %a = arith.index_cast %position : index to i32
    te.yield %a
  }
  %c = te.compute "c" [%r : 2, %s : 3] : i32 {
    %one = arith.constant 1 : i32
    %a = te.read %p[%r, %s]
    %next = arith.addi %a, %one : i32
    te.yield %next
  }
  return %c : !te.tensor<[2, 3], i32>
}

sched.sequence @tiles_across_rows for @rows {
  %p = sched.block "p"
  %c = sched.block "c"
  %r, %s = sched.loops %c
  %rs = sched.fuse %r, %s
  %outer, %inner = sched.split %rs by [4]
  sched.compute_at %p, %outer
}

sched.sequence @under_one_consumer for @fork {
  %p = sched.block "p"
  %l = sched.loop "l"
  sched.compute_at %p, %l
  // ERROR: "copy" reads %p[%j], outside %l
}

sched.sequence @under_both_consumers for @fork {
  %p = sched.block "p"
  %j = sched.loop "j"
  %l = sched.loop "l"
  sched.merge %j, %l
  sched.compute_at %p, %j
}

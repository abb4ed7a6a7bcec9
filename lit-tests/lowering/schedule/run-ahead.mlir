// RUN: %S/Inputs/cases.sh %s

sched.sequence @two_ahead for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  %left = sched.pack %c, "a" in local at %ko
  %right = sched.pack %c, "b" in local at %ko
  sched.run_ahead %left, %right in %ko by 2
  // CHECK: %a_packed = tir.alloc : !tir.buffer<[3, 4], f32, scope = local>
  // CHECK: tir.for %ko_first : 2
  // CHECK: tir.block "a_packed_first"
  // CHECK: tir.for %ko :
  // CHECK: tir.store %{{.*}}, %a_packed[(%ko + 2) mod 3, %vki]
  // CHECK: tir.block "c"
  // CHECK: tir.load %a_packed[%ko mod 3, %ki]
}

sched.sequence @one_slot for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %ko, %ki = sched.split %k by [4]
  %left = sched.pack %c, "a" in local at %ko
  sched.run_ahead %left in %ko by 1 in_place
  // CHECK: %a_packed = tir.alloc : !tir.buffer<[4], f32, scope = local>
  // CHECK: tir.block "a_packed_first"
  // CHECK: tir.block "c"
  // CHECK: tir.block "a_packed"
}

sched.sequence @further_than_the_loop_goes for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  %jo, %ji = sched.split %j by [4]
  sched.compute_at %p, %jo
  sched.run_ahead %p in %jo by 5 in_place
}

sched.sequence @no_distance for @blur {
  %c = sched.block "c"
  %j = sched.loops %c
  sched.run_ahead %c in %j by 0
  // ERROR: expected a distance from 1 to 64, found 0
}

sched.sequence @from_outside for @blur {
  %p = sched.block "p"
  %c = sched.block "c"
  %j = sched.loops %c
  sched.run_ahead %p in %j by 1
  // ERROR: expected "p" inside %j
}

sched.sequence @a_result for @blur {
  %c = sched.block "c"
  %j = sched.loops %c
  sched.run_ahead %c in %j by 1
  // ERROR: "c" writes %c[%j], which is no temporary of one iteration of %j
}

sched.sequence @an_input_that_changes for @in_place {
  %square = sched.block "square"
  %j = sched.loops %square
  %back = sched.cache_write %square at %j
  %fetch = sched.block "square_fetch"
  sched.run_ahead %fetch in %j by 1
  // ERROR: the blocks cannot run ahead in %j, where "square" writes
}

func.func @checked_gather(%at: !tir.buffer<[3], index>, %x: !tir.buffer<[4], i32>, %y: !tir.buffer<[3], i32>) {
  // ARGS: --input [3,0,2] --input [5,6,7,8]
  // RESULT: [8, 5, 7]
  tir.for %i : 3 {
    %t = tir.alloc : !tir.buffer<[], i32>
    %place = tir.load %at[%i]
    %fits = tir.holds [%place >= 0, %place < 4]
    tir.assert %fits, "out of range"
    tir.block "fetch" [%v = %i] {
      %own = tir.load %at[%v]
      %value = tir.load %x[%own]
      tir.store %value, %t[]
    }
    %kept = tir.load %t[]
    tir.store %kept, %y[%i]
  }
  return
}

sched.sequence @past_a_check for @checked_gather {
  %fetch = sched.block "fetch"
  %i = sched.loop "i"
  sched.run_ahead %fetch in %i by 1
  // ERROR: an access would run ahead of `tir.assert`
}

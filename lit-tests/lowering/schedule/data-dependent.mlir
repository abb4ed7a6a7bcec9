// RUN: %S/Inputs/cases.sh %s

// Loops, guards and bindings may depend on data.

func.func @late_length(%a: !tir.buffer<[3], i32>, %l: !tir.buffer<[], index>, %o: !tir.buffer<[3], i32>) {
  // ARGS: --input [1,2,3] --input 2
  // RESULT: = [1, 2, 0]
  %t = tir.alloc : !tir.buffer<[3], i32>
  tir.for %i : 3 {
    tir.block "p" [%v = %i] {
      %x = tir.load %a[%v]
      tir.store %x, %t[%v]
    }
  }
  %len = tir.load %l[]
  tir.for %j : 3 {
    tir.block "c" [%v = %j] where [%j < %len] {
      %x = tir.load %t[%v]
      tir.store %x, %o[%v]
    }
  }
  return
}

sched.sequence @consumed_early for @late_length {
  %c = sched.block "c"
  %i = sched.loop "i"
  sched.reverse_compute_at %c, %i
  // ERROR: %len is not computed yet at the new place
}

sched.sequence @folded_early for @late_length {
  %c = sched.block "c"
  sched.reverse_compute_inline %c
  // ERROR: %len is not computed yet at the new place
}

func.func @filtered(%a: !tir.buffer<[3], index>, %o: !tir.buffer<[], index>) {
  // ARGS: --input [1,0,3]
  // RESULT: = 3
  %z = arith.constant 0 : index
  tir.for %i : 3 {
    %x = tir.load %a[%i]
    tir.block "p" [] reduce [%v = %i] where [%x > 1] {
      tir.init { tir.store %z, %o[] }
      %old = tir.load %o[]
      %n = arith.addi %old, %x : index
      tir.store %n, %o[]
    }
  }
  return
}

sched.sequence @regrouped for @filtered {
  %i = sched.loop "i"
  %partial = sched.rfactor %i
  // ERROR: after this step, %x would be needed where it is not known
}

func.func @rounds(%a: !tir.buffer<[3], index>, %o: !tir.buffer<[3], index>) {
  // ARGS: --input [1,2,3]
  // RESULT: = [10, 11, 12]
  %t = tir.alloc : !tir.buffer<[3], index>
  %c = tir.alloc : !tir.buffer<[], index>
  %z = arith.constant 0 : index
  tir.store %z, %c[]
  tir.while {
    %k = tir.load %c[]
    %go = tir.holds [%k < 2]
    tir.yield %go
  } do {
    %k = tir.load %c[]
    tir.for %i : 3 {
      tir.block "p" [%v = %i] where [%k == 0] {
        %x = tir.index %v + %k
        tir.store %x, %t[%v]
      }
    }
    tir.for %j : 3 {
      tir.block "c" [%v = %j] {
        %x = tir.load %t[%v]
        %y = tir.index %x + %k * 10
        tir.store %y, %o[%v]
      }
    }
    %next = tir.index %k + 1
    tir.store %next, %c[]
  }
  return
}

sched.sequence @inlined for @rounds {
  %p = sched.block "p"
  sched.compute_inline %p
  // ERROR: %t outlives the loop that "p" is in
}

sched.sequence @folded for @rounds {
  %c = sched.block "c"
  sched.reverse_compute_inline %c
  // ERROR: expected "p" in a nest that precedes
}

func.func @jumping(%a: !tir.buffer<[9], i32>, %d: !tir.buffer<[3], index>, %o: !tir.buffer<[3], i32>) {
  // ARGS: --input [1,2,3,4,5,6,7,8,9] --input [3,0,1]
  // RESULT: = [4, 2, 4]
  tir.for %t : 3 {
    %s = tir.load %d[%t]
    %w = tir.alloc : !tir.buffer<[9], i32>
    tir.for %i : 2 {
      tir.block "p" [%v = %t + %s + %i] {
        %x = tir.load %a[%v]
        tir.store %x, %w[%v]
      }
    }
    %x = tir.load %w[%t + %s]
    tir.store %x, %o[%t]
  }
  return
}

sched.sequence @sliding for @jumping {
  %p = sched.block "p"
  sched.slide %p
  // ERROR: it uses %s, which changes with %t
}

// With no columns, nothing looks at the indices.
func.func @lookup(%at: !tir.buffer<[2], index>, %table: !tir.buffer<[3], i32>, %out: !tir.buffer<[2, n], i32>) {
  // ARGS: --input [1,1000000000000] --input [1,2,3] --dim n=0
  // ARGS: --input [1,2] --input [1,2,3] --dim n=2
  // RESULT: = [ [2, 2], [3, 3] ]
  tir.for %i : 2 {
    tir.for %j : n {
      tir.block "g" [%vi = %i, %vj = %j] {
        %row = tir.load %at[%vi]
        %x = tir.load %table[%row]
        tir.store %x, %out[%vi, %vj]
      }
    }
  }
  return
}

sched.sequence @packed for @lookup {
  %g = sched.block "g"
  %copy = sched.pack %g, "table"
}

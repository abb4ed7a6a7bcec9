// RUN: %S/Inputs/cases.sh %s

// Accesses through views meet where their positions in the storage do.

func.func @moving(%a: !tir.buffer<[5], i32>) {
  // ARGS: --input [1,2,3,4,5]
  // RESULT: = [2, 14, 14, 14, 7]
  tir.for %i : 4 {
    %pair = tir.view %a at %i : !tir.buffer<[2], i32>
    tir.block "double" [] {
      %x = tir.load %pair[0]
      %y = arith.addi %x, %x : i32
      tir.store %y, %pair[0]
    }
    tir.block "set" [] {
      %c = arith.constant 7 : i32
      tir.store %c, %pair[1]
    }
  }
  return
}

sched.sequence @parted for @moving {
  %i = sched.loop "i"
  %double = sched.block "double"
  %second = sched.fission %i after %double
  // ERROR: fission may swap two accesses to one element
}

func.func @rows(%a: !tir.buffer<[n, m], i32>) {
  // ARGS: --input [[1,2,3],[4,5,6]]
  // RESULT: = [ [1, 4, 9], [16, 25, 36] ]
  tir.for %i : n {
    %row = tir.view %a at %i * m : !tir.buffer<[m], i32>
    tir.for %j : m {
      %x = tir.load %row[%j]
      %y = arith.muli %x, %x : i32
      tir.store %y, %row[%j]
    }
  }
  return
}

sched.sequence @row_for_each_thread for @rows {
  %i = sched.loop "i"
  sched.parallel %i
  // CHECK: tir.for parallel %i
}

func.func @pairs(%a: !tir.buffer<[9], i32>) {
  // ARGS: --input [1,0,0,0,0,0,0,0,0]
  // RESULT: = [1, 1, 1, 1, 1, 1, 1, 1, 1]
  tir.for %i : 8 {
    %pair = tir.view %a at %i : !tir.buffer<[2], i32>
    %x = tir.load %pair[0]
    tir.store %x, %pair[1]
  }
  return
}

sched.sequence @pair_for_each_thread for @pairs {
  %i = sched.loop "i"
  sched.parallel %i
  // ERROR: cannot make %i `parallel`
}

func.func @halves(%a: !tir.buffer<[6], i32>, %o: !tir.buffer<[3], i32>) {
  // ARGS: --input [1,2,3,4,5,6]
  // RESULT: = [5, 7, 9]
  tir.for %i : 3 {
    tir.block "p" [%v = %i] {
      %hi = tir.view %a at 3 : !tir.buffer<[3], i32>
      %x = tir.load %a[%v]
      %y = tir.load %hi[%v]
      %n = arith.addi %y, %x : i32
      tir.store %n, %o[%v]
    }
  }
  return
}

sched.sequence @cached for @halves {
  %p = sched.block "p"
  %copy = sched.cache_read %p, "a"
  // CHECK: tir.view %a at 3
  // CHECK: tir.load %a_local
}

sched.sequence @packed for @halves {
  %p = sched.block "p"
  %copy = sched.pack %p, "a"
  // CHECK: tir.load %a_packed
}

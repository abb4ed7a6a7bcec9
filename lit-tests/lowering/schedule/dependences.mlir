// RUN: %S/Inputs/cases.sh %s

// The order of execution changes only with proof.

func.func @skewed(%a: !tir.buffer<[3, 3], i32>) {
  // ARGS: --input [[0,0,0],[0,0,0],[0,0,0]]
  // RESULT: = [ [0, 0, 0], [1, 1, 0], [2, 1, 0] ]
  %one = arith.constant 1 : i32
  tir.for %i : 1 to 3 {
    tir.for %j : 2 {
      %x = tir.load %a[%i - 1, %j + 1]
      %next = arith.addi %x, %one : i32
      tir.store %next, %a[%i, %j]
    }
  }
  return
}

sched.sequence @interchange for @skewed {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.reorder %j, %i
  // ERROR: this order may swap two accesses to one element
  // ERROR-DAG: reads %a[%i - 1, %j + 1]
  // ERROR-DAG: writes %a[%i, %j]
}

sched.sequence @inner_lanes for @skewed {
  %j = sched.loop "j"
  sched.vectorize %j
}

func.func @prefix(%a: !tir.buffer<[5], i32>) {
  // ARGS: --input [1,1,1,1,1]
  // RESULT: = [1, 2, 3, 4, 5]
  tir.for %i : 1 to 5 {
    %before = tir.load %a[%i - 1]
    %own = tir.load %a[%i]
    %sum = arith.addi %own, %before : i32
    tir.store %sum, %a[%i]
  }
  return
}

sched.sequence @threads for @prefix {
  %i = sched.loop "i"
  sched.parallel %i
  // ERROR: cannot make %i `parallel`
  // ERROR-DAG: reads %a[%i - 1]
  // ERROR-DAG: writes %a[%i]
}

sched.sequence @lanes for @prefix {
  %i = sched.loop "i"
  sched.vectorize %i
  // ERROR: cannot make %i `vector`
}

sched.sequence @copies for @prefix {
  %i = sched.loop "i"
  sched.unroll %i
}

func.func @write_back(%a: !tir.buffer<[3], i32>) {
  // ARGS: --input [1,2,3]
  // RESULT: = [2, 3, 4]
  %t = tir.alloc : !tir.buffer<[3], i32>
  tir.for %i : 3 {
    %first = tir.load %a[0]
    %own = tir.load %a[%i]
    %sum = arith.addi %first, %own : i32
    tir.store %sum, %t[%i]
  }
  tir.for %j : 3 {
    %x = tir.load %t[%j]
    tir.store %x, %a[%j]
  }
  return
}

sched.sequence @merged for @write_back {
  %i = sched.loop "i"
  %j = sched.loop "j"
  sched.merge %i, %j
  // ERROR: merging may swap two accesses to one element
  // ERROR-DAG: reads %a[0]
  // ERROR-DAG: writes %a[%i]
}

func.func private @log(index)

sched.sequence @external_call for @logs {
  %i = sched.loop "i"
  sched.parallel %i
  // ERROR: cannot make %i `parallel`
  // ERROR: `tir.call` may have any effect
}

func.func private @logs() {
  tir.for %i : 4 {
    tir.call @log(%i)
  }
  return
}

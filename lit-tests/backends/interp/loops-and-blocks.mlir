// DEFINE: %{run} = %every-target %s --check --entry

// The init runs before the reduce loop, wherever that is, and even if it is empty.
// RUN: %{run} row_sums --input '[[1,2],[3,4],[5,6]]' --input '[9,9,9]' | FileCheck %s --check-prefix SUMS
// SUMS: %out: i32[3] = [3, 7, 11]
// RUN: %{run} row_sums --input '[[],[],[]]' --input '[9,9,9]' | FileCheck %s --check-prefix EMPTY
// EMPTY: %out: i32[3] = [0, 0, 0]
func.func @row_sums(%a: !tir.buffer<[n, m], i32>, %out: !tir.buffer<[n], i32>) {
  %zero = arith.constant 0 : i32
  tir.for %j : m {
    tir.for parallel %io : (n + 1) floordiv 2 {
      tir.for unroll %ii : 2 {
        tir.block "sum" [%i = %io * 2 + %ii] reduce [%k = %j] where [%io * 2 + %ii < n] {
          tir.init {
            tir.store %zero, %out[%i]
          }
          %so_far = tir.load %out[%i]
          %term = tir.load %a[%i, %k]
          %sum = arith.addi %so_far, %term : i32
          tir.store %sum, %out[%i]
        }
      }
    }
  }
  return
}

// RUN: %{run} collatz --input 27 | FileCheck %s --check-prefix COLLATZ
// COLLATZ: result 0: index = 111
func.func @collatz(%start: index) -> index {
  %state = tir.alloc : !tir.buffer<[2], index>
  %zero = arith.constant 0 : index
  tir.store %start, %state[0]
  tir.store %zero, %state[1]
  tir.while {
    %x = tir.load %state[0]
    %goes_on = tir.holds [%x != 1]
    tir.yield %goes_on
  } do {
    %x = tir.load %state[0]
    %next = tir.if [%x mod 2 == 0] -> (index) {
      %half = tir.index %x floordiv 2
      tir.yield %half
    } else {
      %more = tir.index %x * 3 + 1
      tir.yield %more
    }
    tir.store %next, %state[0]
    %steps = tir.load %state[1]
    %stepped = tir.index %steps + 1
    tir.store %stepped, %state[1]
  }
  %steps = tir.load %state[1]
  return %steps : index
}

// RUN: terrace-run %s --target interp --entry factorial --input 20 | FileCheck %s --check-prefix FACTORIAL
// FACTORIAL: result 0: index = 2432902008176640000
func.func @factorial(%n: index) -> index {
  %product = tir.if [%n <= 1] -> (index) {
    %one = arith.constant 1 : index
    tir.yield %one
  } else {
    %less = tir.index %n - 1
    %rest = func.call @factorial(%less) : (index) -> index
    %all = arith.muli %n, %rest : index
    tir.yield %all
  }
  return %product : index
}

func.func private @reverse(%from: !tir.buffer<[k], i32>, %to: !tir.buffer<[k], i32>) {
  tir.for %i : k {
    %x = tir.load %from[k - 1 - %i]
    tir.store %x, %to[%i]
  }
  return
}

// RUN: %{run} views | FileCheck %s --check-prefix VIEWS
// VIEWS: %out: i32[2, 3] = [ [3, 2, 1], [1, 2, 3] ]
func.func @views(%out: !tir.buffer<[2, 3], i32>) {
  %table = tir.constant dense<[1, 2, 3]> : tensor<3xi32>
  %first = tir.view %out at 0 : !tir.buffer<[3], i32>
  %second = tir.view %out at 3 : !tir.buffer<[3], i32>
  tir.call @reverse(%table, %first)
  tir.call @reverse(%first, %second)
  return
}

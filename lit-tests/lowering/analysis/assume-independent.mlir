// A claim that cannot be proved may be assumed. Schedules then rely on it, and the interpreter checks it.

// DEFINE: %{good} = --input '[2,0,1]' --input '[7,8,9]'
// RUN: %every-target %s --entry by_loop %{good} | FileCheck %s
// RUN: %every-target %s --entry by_block %{good} | FileCheck %s
// CHECK: = [8, 9, 7]

// DEFINE: %{bad} = --target interp --input '[2,0,2]' --input '[7,8,9]'
// RUN: not terrace-run %s --entry by_loop %{bad} 2>&1 | FileCheck %s --check-prefix BROKEN
// RUN: not terrace-run %s --entry by_block %{bad} 2>&1 | FileCheck %s --check-prefix BROKEN
// BROKEN: error: {{.*}}independent

func.func @by_loop(%places: !tir.buffer<[n], index>, %x: !tir.buffer<[n], i32>, %out: !tir.buffer<[n], i32>) {
  tir.for parallel %i : n assume_independent {
    %at = tir.load %places[%i]
    %value = tir.load %x[%i]
    tir.store %value, %out[%at]
  }
  return
}

func.func @by_block(%places: !tir.buffer<[n], index>, %x: !tir.buffer<[n], i32>, %out: !tir.buffer<[n], i32>) {
  tir.for %i : n {
    tir.block "scatter" [%v = %i] assume_independent {
      %at = tir.load %places[%v]
      %value = tir.load %x[%v]
      tir.store %value, %out[%at]
    }
  }
  return
}

sched.sequence @threads for @by_block {
  %i = sched.loop "i"
  %io, %ii = sched.split %i by [2]
  sched.parallel %io
}

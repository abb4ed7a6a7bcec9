// RUN: %every-target %s --input '[1,6,27]' | FileCheck %s
// CHECK: i32[3] = [0, 8, 111]

// A failure in compiled code points at its line.
// RUN: not terrace-run %s --input '[1,0]' 2>&1 | FileCheck %s --check-prefix FAILS
// RUN: not terrace-run %s --target c --input '[1,0]' 2>&1 | FileCheck %s --check-prefix FAILS
func.func @collatz(%starts: !tir.buffer<[n], i32>, %steps: !tir.buffer<[n], i32>) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  tir.for parallel %i : n {
    %state = tir.alloc : !tir.buffer<[], i32>
    %start = tir.load %starts[%i]
    %positive = arith.cmpi sgt, %start, %zero : i32
    // FAILS:      error: assertion failed: starts are positive
    // FAILS-NEXT: control.mlir:[[#@LINE+1]]:
    tir.assert %positive, "starts are positive"
    tir.store %start, %state[]
    tir.store %zero, %steps[%i]
    tir.while {
      %x = tir.load %state[]
      %goes_on = arith.cmpi ne, %x, %one : i32
      tir.yield %goes_on
    } do {
      %x = tir.load %state[]
      %odd = arith.trunci %x : i32 to i1
      %next = tir.if %odd -> (i32) {
        %tripled = arith.muli %x, %three : i32
        %up = arith.addi %tripled, %one : i32
        tir.yield %up
      } else {
        %down = arith.shrui %x, %one : i32
        tir.yield %down
      }
      tir.store %next, %state[]
      %count = tir.load %steps[%i]
      %more = arith.addi %count, %one : i32
      tir.store %more, %steps[%i]
    }
  }
  return
}

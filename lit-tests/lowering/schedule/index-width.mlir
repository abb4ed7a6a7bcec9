// Indices have 64 bits, whatever a schedule's literals look like.

// RUN: split-file %s %t
// RUN: %S/Inputs/cases.sh %t/sum.mlir
// RUN: %every-target %t/offsets.mlir --schedule rows | FileCheck %s --check-prefix LAST
// RUN: terrace-opt %t/large.mlir --target llvm --apply-schedule=tiles --lower | FileCheck %s --check-prefix LARGE
// RUN: terrace-opt %t/overflow.mlir --verify-diagnostics

// LAST: = [2499999996, 2499999997, 2499999998, 2499999999]
// LARGE: tir.store %{{.*}}[2499999999]

//--- sum.mlir
func.func @sum(%count: index {te.extent = "n"}) -> !te.tensor<[], i32> {
  // ARGS: --input 10
  // RESULT: i32 = 55
  %s = te.compute "s" [] sum [%k : n] : i32 {
    %next = tir.index %k + 1
    %term = arith.index_cast %next : index to i32
    te.yield %term
  }
  return %s : !te.tensor<[], i32>
}

sched.sequence @lanes for @sum {
  %k = sched.loop "k"
  %ko, %ki = sched.split %k by [4]
  %partial = sched.rfactor %ki
  sched.vectorize %ki
}

//--- offsets.mlir
// The last offsets of a 50000 x 50000 array, without the array.
func.func @offsets(%out: !tir.buffer<[4], index>) {
  tir.for %i : 49999 to 50000 {
    tir.for %j : 49996 to 50000 {
      %offset = tir.index %i * 50000 + %j
      tir.store %offset, %out[%j - 49996]
    }
  }
  return
}

sched.sequence @rows for @offsets {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %ij = sched.fuse %i, %j
  sched.vectorize %ij
}

//--- large.mlir
func.func @corner(%image: !tir.buffer<[50000, 50000], ui8>) {
  %one = arith.constant 1 : i8
  tir.for %j : 49998 to 50000 {
    tir.store %one, %image[49999, %j]
  }
  return
}

sched.sequence @tiles for @corner {
  %j = sched.loop "j"
  sched.unroll %j
}

//--- overflow.mlir
// expected-error @below {{overflows}}
func.func private @huge(!tir.buffer<[4294967296, 4294967296], ui8>)

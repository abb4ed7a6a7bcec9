// A block that only checks fits no rule, and still runs.
// RUN: env TARGETS="llvm c opencl" %every-target %s --entry flags --input '[[1,1],[1,1]]'
// RUN: env TARGETS="llvm c opencl" %every-target %s --entry indices --input 9999
// RUN: not terrace-run %s --entry indices --input 600 2>&1 | FileCheck %s
// CHECK: assertion failed: too far

func.func @flags(%x: !tir.buffer<[m, n], i1>) {
  tir.for %a : m {
    tir.for %b : n {
      tir.block "check" [%i = %a] reduce [%k = %b] {
        %flag = tir.load %x[%i, %k]
        tir.assert %flag, "a flag is clear"
      }
    }
  }
  return
}

func.func @indices(%limit: index) {
  tir.for %a : 256 {
    tir.for %b : 512 {
      tir.block "check" [%i = %a] reduce [%k = %b] {
        %is_near = tir.holds [%i + %k < %limit]
        tir.assert %is_near, "too far"
      }
    }
  }
  return
}

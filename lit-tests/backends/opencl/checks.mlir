// A check that fails in a kernel fails the call, at its line.
// RUN: terrace-run %s --target opencl --input '[1,0]' --bounds-checks | FileCheck %s
// CHECK: index[2] = [0, 1]

// RUN: not terrace-run %s --target opencl --input '[1,-1]' --bounds-checks 2>&1 | FileCheck %s --check-prefix ASSERT
// RUN: not %mock-cuda terrace-run %s --target cuda --input '[1,7]' --bounds-checks 2>&1 | FileCheck %s --check-prefix RANGE

// RUN: terrace-opt %s --target opencl --lower -o %t.mlir && %round-trip %t.mlir | FileCheck %s --check-prefix IR
// IR: simt.fail 1 to %report
func.func @follow(%next: !tir.buffer<[n], index>, %out: !tir.buffer<[n], index>) {
  simt.launch "twice" blocks [%i : n, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %at = tir.load %next[%i]
    %is_natural = tir.holds [%at >= 0]
    // ASSERT: error: assertion failed: a negative link
    // ASSERT-NEXT: checks.mlir:[[@LINE+1]]
    tir.assert %is_natural, "a negative link"
    // RANGE: error: out of range in %next: expected an index within [2], found [7]
    // RANGE-NEXT: checks.mlir:[[@LINE+1]]
    %x = tir.load %next[%at]
    tir.store %x, %out[%i]
  }
  return
}

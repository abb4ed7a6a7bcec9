// What the GPU rules cannot make fast is said, and still runs.

// RUN: terrace-opt %s --target opencl --apply-schedule=auto --verify-diagnostics -o /dev/null
// RUN: %S/../Inputs/each-entry.sh %s %oclgrind terrace-run --target opencl

// RUNS: differences --dim m=3,n=5
func.func @differences(%x: !te.tensor<[m, n], i32>) -> !te.tensor<[m], i32> {
  %zero = arith.constant 0 : i32
  // expected-remark @below {{each result of "d" is reduced by one thread}}
  %d = te.compute "d" [%i : m] reduce [%k : n] init(%zero) : i32 {
    %a = te.read %x[%i, %k]
    te.yield %a
  } combine (%so_far, %new) {
    %less = arith.subi %so_far, %new : i32
    te.yield %less
  }
  return %d : !te.tensor<[m], i32>
}

// RUNS: prefix_sums --dim n=5
func.func @prefix_sums(%a: !tir.buffer<[n], i32>) {
  // expected-remark @below {{this nest runs on the host}}
  tir.for %i : 1 to n {
    %before = tir.load %a[%i - 1]
    %own = tir.load %a[%i]
    %sum = arith.addi %before, %own : i32
    tir.store %sum, %a[%i]
  }
  return
}

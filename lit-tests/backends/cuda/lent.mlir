// A library takes tensors that are on the device as they are, on the caller's stream.
// RUN: terrace-compile %s --target cuda:sm_75 --emit library -o %t.so
// RUN: %mock-cuda %python %S/Inputs/lent_mock.py %t.so | FileCheck %s

// CHECK: lent: 2 launches on stream 7, 1 copies, 0 waits, 2 allocations
// CHECK-NEXT: misaligned: 2 launches on stream 7, 3 copies, 0 waits, 4 allocations
// CHECK-NEXT: mixed: 2 launches on stream 7, 2 copies, 1 waits, 3 allocations
// CHECK-NEXT: captured: 2 launches on stream 7, 1 copies, 0 waits, 2 allocations
// CHECK-NEXT: a CUDA graph cannot capture this call: it has a tensor on the CPU
// CHECK-NEXT: cannot use Mock Hopper: this process already uses Mock Turing

// A program with nothing to launch has nothing to lend to.
// RUN: echo 'func.func @idle(%%a: !tir.buffer<[n], f32>) { return }' > %t.idle.mlir
// RUN: %mock-cuda terrace-run %t.idle.mlir --target cuda:sm_75 --dim n=3

// It has a temporary and a constant.
func.func @spread(%a: !te.tensor<[m, 3], f32>) -> !te.tensor<[m, 3], f32> {
  %weights = te.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %top = te.compute "top" [%j : 3] max [%i : 100] : f32 {
    %x = te.read %a[%i, %j]
    te.yield %x
  }
  %out = te.compute "out" [%i : m, %j : 3] : f32 {
    %x = te.read %top[2 - %j]
    %weight = te.read %weights[%j]
    %y = arith.mulf %x, %weight : f32
    te.yield %y
  }
  return %out : !te.tensor<[m, 3], f32>
}

// CHECK-NEXT: first: argument 'a': expected a tensor on the CPU, for the host code at {{.*}}lent.mlir:[[@LINE+2]]:
func.func @first(%a: !tir.buffer<[m, 3], f32>, %b: !tir.buffer<[m, 3], f32>) {
  %x = tir.load %a[0, 0]
  tir.store %x, %b[0, 0]
  return
}

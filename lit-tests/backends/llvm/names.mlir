// No name of the user's can clash with another, with the C library or with LLVM's own.
// RUN: terrace-run %s --check --entry 'a b%d' --input '[1]' --input '[2]' | FileCheck %s
// RUN: terrace-run %s --check --entry sin --input 0.5 | FileCheck %s --check-prefix SIN
// RUN: terrace-compile %s --emit asm | llvm-mc --filetype=obj | llvm-nm - | FileCheck %s --check-prefix SYMBOLS
// RUN: terrace-compile %s | llvm-as -o /dev/null

// SYMBOLS:     T __tvm_ffi_a b%d
// SYMBOLS:     T __tvm_ffi_llvm.trap
// SYMBOLS:     T __tvm_ffi_sin
// SYMBOLS:     U sin{{$}}
// SYMBOLS:     U terrace_fail

// CHECK: i32[1] = [3]
func.func @"a b%d"(%a.b: !te.tensor<[int], i32>, %a_b: !te.tensor<[int], i32>) -> !te.tensor<[int], i32> {
  %kernel = te.compute "2x" [%threadIdx : int] : i32 {
    %entry = te.read %a.b[%threadIdx]
    %half = te.read %a_b[%threadIdx]
    %fail = arith.addi %entry, %half : i32
    te.yield %fail
  }
  return %kernel : !te.tensor<[int], i32>
}

// SIN: 0.479425538604203
func.func @sin(%x: f64) -> f64 {
  %y = math.sin %x : f64
  return %y : f64
}

// RUN: terrace-run %s --check --entry llvm.trap --dim n=3
func.func @llvm.trap(%a: !tir.buffer<[4, n], i32>) {
  tir.for unroll %i : 4 {
    %temporary = tir.alloc : !tir.buffer<[n], i32>
    tir.for %j : n {
      %x = tir.load %a[%i, %j]
      tir.store %x, %temporary[n - 1 - %j]
    }
    tir.for %j : n {
      %x = tir.load %temporary[%j]
      tir.store %x, %a[%i, %j]
    }
  }
  return
}

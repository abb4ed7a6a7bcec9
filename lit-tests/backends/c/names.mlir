// Any name works, and text in strings and comments stays text.
// RUN: terrace-compile %s --target c:x86-64 --schedule none > %t.c
// RUN: FileCheck %s < %t.c
// DEFINE: %{compiler} = gcc
// DEFINE: %{build} = %{compiler} -std=c11 -Wall -Wextra -Werror -fopenmp -shared -fPIC %t.c -o %t.so \
// DEFINE:   && llvm-nm --dynamic %t.so | FileCheck %s --check-prefix SYMBOLS
// RUN: %{build}
// REDEFINE: %{compiler} = clang
// RUN: %{build}

// SYMBOLS-DAG: T __tvm_ffi_*/ ??/ größe{{$}}
// SYMBOLS-DAG: T __tvm_ffi_a b%d{{$}}
// SYMBOLS-DAG: T __tvm_ffi_a.b{{$}}
// SYMBOLS-DAG: T __tvm_ffi_a_b{{$}}
// SYMBOLS-DAG: T __tvm_ffi_sin{{$}}

// RUN: %every-target %s --entry 'a b%d' --input '[1]' --input '[2]' | FileCheck %s --check-prefix SUM
// SUM: i32[1] = [3]
// CHECK-LABEL: static void a_b_d_kernel(const int32_t *restrict a_b, const int32_t *restrict a_b_1,
// CHECK:         for (int64_t threadIdx_ = 0; threadIdx_ < int_; threadIdx_++) {
// CHECK-NEXT:      kernel_[threadIdx_] =
func.func @"a b%d"(%a.b: !te.tensor<[int], i32>, %a_b: !te.tensor<[int], i32>) -> !te.tensor<[int], i32> {
  %kernel = te.compute "2x" [%threadIdx : int] : i32 {
    %entry = te.read %a.b[%threadIdx]
    %half = te.read %a_b[%threadIdx]
    %fail = arith.addi %entry, %half : i32
    te.yield %fail
  }
  return %kernel : !te.tensor<[int], i32>
}

// RUN: terrace-run %s --target c --check --entry sin
// CHECK-LABEL: static void sin_kernel(double sin_, double NAN_, double linux_, double maximum_f64_, double Bool,
func.func @sin(%sin: f64, %NAN: f64, %linux: f64, %maximum_f64: f64, %_Bool: f64, %result: f64) -> f64 {
  %y = math.sin %sin : f64
  %z = arith.maximumf %y, %maximum_f64 : f64
  return %z : f64
}

// RUN: not terrace-run %s --target c --entry '*/ ??/ größe' --input 0 2>&1 | FileCheck %s --check-prefix TEXT
// TEXT: error: assertion failed: */ ??/ %s %n "é" \{{$}}
// CHECK: /* @"* / ? ?/ gr
func.func @"*/ ??/ größe"(%holds: i1) {
  tir.assert %holds, "*/ ??/ %s %n \"é\" \\"
  return
}

// Unrolling a body with temporaries declares nothing twice.
// RUN: %every-target %s --entry a.b --input '[[1,2],[3,4],[5,6]]' | FileCheck %s --check-prefix UNROLLED
// UNROLLED: [ [2, 1], [4, 3], [6, 5] ]
func.func @a.b(%a: !tir.buffer<[3, n], i32>) {
  tir.for unroll %i : 3 {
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

func.func @a_b() {
  return
}

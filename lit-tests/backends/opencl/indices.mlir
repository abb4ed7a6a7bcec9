// Indices have 32 bits only where the host has bounded them.
// RUN: terrace-compile %s --target opencl | FileCheck %s

// CHECK:       A call whose indices may not fit in 32 bits runs a copy
// CHECK-LABEL: void square_last_kernel(
// CHECK:       const int i =
// RUN: terrace-run %s --target opencl --entry square --input 7 | FileCheck %s --check-prefix SMALL
// RUN: terrace-run %s --target opencl --entry square --input 50000 | FileCheck %s --check-prefix LARGE
// SMALL: index[2] = [47, 48]
// LARGE: index[2] = [2499999998, 2499999999]
func.func @square(%side: index {te.extent = "n"}, %out: !tir.buffer<[2], index>) {
  simt.launch "last" blocks [%i : 2, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %offset = tir.index n * n - 2 + %i
    tir.store %offset, %out[%i]
  }
  return
}

// CHECK-LABEL: void fixed_far_kernel(
// CHECK:       const long i =
// CHECK:       i * 2499999999
func.func @fixed(%out: !tir.buffer<[2], index>) {
  simt.launch "far" blocks [%i : 2, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %offset = tir.index 2499999999 * %i
    tir.store %offset, %out[%i]
  }
  return
}

// What comes from a buffer may be anything.
// CHECK-LABEL: void loaded_scale_kernel(
// CHECK:       * 4 + (long)i
// RUN: %oclgrind terrace-run %s --target opencl --entry loaded --input '[1,4000000000]' | FileCheck %s --check-prefix LOADED
// LOADED: index[2] = [4, 16000000001]
func.func @loaded(%a: !tir.buffer<[2], index>) {
  simt.launch "scale" blocks [%i : 2, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %x = tir.load %a[%i]
    %y = tir.index 4 * %x + %i
    tir.store %y, %a[%i]
  }
  return
}

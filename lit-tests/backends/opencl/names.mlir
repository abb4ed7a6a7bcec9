// Any name works in a kernel, and unrolling declares nothing twice.
// RUN: %oclgrind terrace-run %s --target opencl --input '[1]' --input '[2]' | FileCheck %s
// RUN: terrace-compile %s --target cuda --emit asm | FileCheck %s --check-prefix PTX
// CHECK: i32[2] = [3, 3]
// PTX: .entry a_b_v2x_kernel(
func.func @"a b"(%a.b: !tir.buffer<[int], i32>, %a_b: !tir.buffer<[int], i32>, %kernel: !tir.buffer<[2], i32>) {
  simt.launch "v2x" blocks [%threadIdx : int, %blockIdx : 1, %bz : 1] threads [%get_local_id : 1, %ty : 1, %tz : 1] {
    tir.for unroll %global : 2 {
      %local = tir.alloc : !tir.buffer<[1], i32>
      %half = tir.load %a.b[%threadIdx]
      tir.store %half, %local[%blockIdx]
      %float4 = tir.load %a_b[%threadIdx + %get_local_id]
      %barrier = tir.load %local[0]
      %sum = arith.addi %barrier, %float4 : i32
      tir.store %sum, %kernel[%global]
      simt.barrier
    }
  }
  return
}

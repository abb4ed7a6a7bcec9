// NVRTC compiles the source, and vectors move whole.
// RUN: terrace-compile %S/../opencl/Inputs/matmul.mlir --target cuda:sm_90a --emit asm \
// RUN:   | FileCheck %s --check-prefix TILES --implicit-check-not .local --implicit-check-not .v2.
// TILES:     .target sm_90a
// TILES:     .maxntid 32
// TILES-DAG: ld.global.nc.v4.{{[fbu]}}32
// TILES-DAG: st.shared.v4.{{[fbu]}}32
// TILES-DAG: ld.shared.v4.{{[fbu]}}32
// TILES-DAG: fma.rn.f32
// TILES-DAG: st.global.v4.{{[fbu]}}32

// RUN: terrace-compile %s --target cuda --emit asm | FileCheck %s
// RUN: terrace-compile %s --target cuda | FileCheck %s --check-prefix SOURCE
// RUN: %mock-cuda terrace-run %s --target cuda --entry halves --dim m=3,n=8 --check
// RUN: %mock-cuda terrace-run %s --target cuda --entry warp --random exact --check

// The guard proves each row aligned.
// CHECK-LABEL: .entry halves_rows_kernel(
// CHECK: ld.global{{.*}}.v4.{{[bu]}}32
// CHECK: cvt.f32.f16
// CHECK: fma.rn.f32
// CHECK: cvt.rn.f16x2.f32
// CHECK: st.global.v4.{{[bu]}}32
// SOURCE-LABEL: void halves_rows_kernel(
// SOURCE: = *(const f16x8 *)&a[
func.func @halves(%a: !tir.buffer<[m, n], f16>, %b: !tir.buffer<[m, n], f16>) {
  %three = arith.constant 3.0 : f16
  tir.if [n mod 8 == 0] {
    simt.launch "rows" blocks [%j : n floordiv 8, %i : m, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
      tir.for vector %lane : 8 {
        %x = tir.load %a[%i, 8 * %j + %lane]
        %y = arith.divf %x, %three : f16
        tir.store %y, %b[%i, 8 * %j + %lane]
      }
    }
  }
  return
}

// CHECK-LABEL: .entry warp_swap_kernel(
// CHECK: shfl.sync.bfly.b32
// RUN: not terrace-compile %s --target opencl 2>&1 | FileCheck %s --check-prefix OPENCL
// OPENCL: the opencl target has no shuffles
func.func @warp(%bytes: !tir.buffer<[64], i8>, %doubles: !tir.buffer<[64], f64>) {
  simt.launch "swap" blocks [%bx : 1, %by : 1, %bz : 1] threads [%i : 64, %ty : 1, %tz : 1] {
    %x = tir.load %bytes[%i]
    %y = simt.shuffle_xor %x, 5 : i8
    tir.store %y, %bytes[%i]
    %u = tir.load %doubles[%i]
    %v = simt.shuffle_xor %u, 16 : f64
    tir.store %v, %doubles[%i]
  }
  return
}

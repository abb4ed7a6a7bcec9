// Elements a few apart are read by whole vectors, which touch nothing past the last one.
// RUN: terrace-compile %s --target c:x86-64-v3 | FileCheck %s --implicit-check-not=gather
// CHECK-DAG: load_every2_f32x8(
// CHECK-DAG: load_every3_masked_
// CHECK-DAG: load_every4_
// RUN: terrace-run %s --target c --dim n=1 --check --random exact
// RUN: %sanitized gcc terrace-run %s --target c --dim n=1 --check --random exact
// RUN: %every-target %s --dim n=1 --random exact

func.func @spaced(%x: !tir.buffer<[31], f32>, %y: !tir.buffer<[n + 39], i32>, %z: !tir.buffer<[61], f64>,
                  %out: !tir.buffer<[3, 16], f64>) {
  tir.for vector %i : 16 {
    %single = tir.load %x[%i * 2]
    %first = arith.extf %single : f32 to f64
    tir.store %first, %out[0, %i]
    %seven = arith.constant 7 : i32
    %whole = tir.load %y[%i * 3 - 3] if [%i >= 1, %i * 3 - 3 < n + 39] else %seven
    %second = arith.sitofp %whole : i32 to f64
    tir.store %second, %out[1, %i]
    %third = tir.load %z[%i * 4]
    tir.store %third, %out[2, %i]
  }
  return
}

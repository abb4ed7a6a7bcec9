// RUN: terrace-opt %s --target llvm:x86-64-v3 --expand-math | FileCheck %s --implicit-check-not '{{math.(exp|log|tanh|erf) .*f32}}'
// RUN: terrace-opt %s --target llvm:x86-64 --expand-math > %t.mlir
// RUN: not grep math.fma %t.mlir
// DEFINE: %{edges} = --input '[0,inf,-inf,nan]' --input 1
// RUN: terrace-run %t.mlir --target interp %{edges} | FileCheck %s --check-prefix EDGES
// RUN: terrace-run %s --check %{edges} | FileCheck %s --check-prefix EDGES
// RUN: terrace-run %s --check

// EDGES:      f64 = 2.718281828459045
// EDGES-NEXT: [ [1, inf, 0, nan], [-inf, inf, nan, nan], [0, 1, -1, nan], [0, 1, -1, nan] ]

// CHECK: math.fma %{{.*}} : vector<4xf32>
// CHECK: math.exp %double : f64
func.func @functions(%a: !tir.buffer<[4], f32>, %double: f64, %out: !tir.buffer<[4, 4], f32>) -> f64 {
  %x = tir.vload %a[0] : vector<4xf32>
  %exp = math.exp %x : vector<4xf32>
  %log = math.log %x : vector<4xf32>
  %tanh = math.tanh %x : vector<4xf32>
  %erf = math.erf %x : vector<4xf32>
  tir.vstore %exp, %out[0, 0]
  tir.vstore %log, %out[1, 0]
  tir.vstore %tanh, %out[2, 0]
  tir.vstore %erf, %out[3, 0]
  %from_libm = math.exp %double : f64
  return %from_libm : f64
}

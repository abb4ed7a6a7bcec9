// RUN: terrace-opt %s --expand-arith > %t.mlir
// RUN: FileCheck %s --implicit-check-not '{{floordivsi|ceildiv|maxnumf|fpto.* to i128}}' < %t.mlir
// DEFINE: %{inputs} = --input -7 --input 2 --input nan --input -1e30 --input 18446744073709553665
// RUN: terrace-run %t.mlir --target interp %{inputs} | FileCheck %s --check-prefix RESULT
// RUN: terrace-run %s --check %{inputs} | FileCheck %s --check-prefix RESULT

// RESULT:      i32 = -4
// RESULT-NEXT: i32 = -3
// RESULT-NEXT: i32 = 2147483645
// RESULT-NEXT: f64 = -1e30
// RESULT-NEXT: i128 = -1000000000000000019884624838656
// 2^64 + 2049 lies just above a tie, which only its lowest bit shows.
// RESULT-NEXT: f64 = 1.8446744073709556e19

// CHECK: arith.divsi %x, %y
// CHECK: arith.divui %x, %y
// CHECK: arith.maximumf
// CHECK: arith.extui %{{.*}} : i64 to i128
// CHECK: arith.extui %{{.*}} : i64 to i128
// CHECK: arith.uitofp %{{.*}} : i64 to f64
func.func @f(%x: i32, %y: i32, %nan: f64, %large: f64, %wide: i128) -> (i32, i32, i32, f64, i128, f64) {
  %down = arith.floordivsi %x, %y : i32
  %up = arith.ceildivsi %x, %y : i32
  %unsigned = arith.ceildivui %x, %y : i32
  %number = arith.maxnumf %nan, %large : f64
  %whole = arith.fptosi %large : f64 to i128
  %float = arith.uitofp %wide : i128 to f64
  return %down, %up, %unsigned, %number, %whole, %float : i32, i32, i32, f64, i128, f64
}

// RUN: terrace-opt %s --allow-unregistered-dialect | %same-as %s
// Upstream reads what we print as it reads this file, and so do we with what upstream prints.
// DEFINE: %{upstream} = mlir-opt --allow-unregistered-dialect --mlir-print-local-scope
// RUN: %{upstream} %s > %t
// RUN: terrace-opt %s --allow-unregistered-dialect --mlir-print-op-generic | %{upstream} | diff %t -
// RUN: mlir-opt %s --allow-unregistered-dialect | terrace-opt - --allow-unregistered-dialect | %{upstream} | diff %t -

module {
  "user.types"() {a = [i0, i1, i4096, i16777215, si8, ui64, index, none]} : () -> ()
  "user.types"() {a = [f16, bf16, f32, f64, tf32, f80, f128, f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E8M0FNU]} : () -> ()
  "user.types"() {a = [f8E3M4, f8E4M3, f8E4M3FN, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E5M2, f8E5M2FNUZ]} : () -> ()
  "user.types"() {a = [complex<f32>, tuple<>, tuple<i32, tuple<f32>>, () -> (), (i32) -> ((f32) -> f32)]} : () -> ()
  "user.types"() {a = [vector<f32>, vector<4x8xi1>, vector<2x[4]xbf16>]} : () -> ()
  "user.types"() {a = [tensor<f32>, tensor<0xf32>, tensor<0x0x?xindex>, tensor<*xf32>, tensor<4xvector<2xf32>, "encoding">]} : () -> ()
  "user.types"() {a = [memref<4x?xf32>, memref<*xf32, 2>, memref<2xmemref<i8>>, memref<4xf32, affine_map<(d0) -> (d0 + 1)>, 1>]} : () -> ()
  "user.types"() {a = [memref<?x4xf32, strided<[?, 1], offset: ?>>]} : () -> ()
  "user.types"() {a = [!user.plain, !user.nested<[1, {a}], (x) -> y, "a > b">, !user<"quoted">]} : () -> ()
}

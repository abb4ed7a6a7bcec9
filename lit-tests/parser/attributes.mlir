// RUN: terrace-opt %s --allow-unregistered-dialect | %same-as %s
// Upstream reads what we print as it reads this file, and so do we with what upstream prints.
// DEFINE: %{upstream} = mlir-opt --allow-unregistered-dialect --mlir-print-local-scope
// RUN: %{upstream} %s > %t
// RUN: terrace-opt %s --allow-unregistered-dialect --mlir-print-op-generic | %{upstream} | diff %t -
// RUN: mlir-opt %s --allow-unregistered-dialect | terrace-opt - --allow-unregistered-dialect | %{upstream} | diff %t -

module {
  "user.attributes"() {a, b = true, c = [unit, false]} : () -> ()
  "user.attributes"() {a = -2147483648 : i32, b = 255 : ui8, c = -128 : si8, d = -1 : index, e = 0 : i0} : () -> ()
  "user.attributes"() {a = 1267650600228229401496703205377 : ui128} : () -> ()
  "user.attributes"() {a = 1.500000e+00 : f16, b = -0.000000e+00 : f32, c = 4.940656e-324 : f64, d = 0x7FC1 : bf16} : () -> ()
  "user.attributes"() {a = 1.500000e+00 : f80, b = 5.000000e-01 : f8E5M2} : () -> ()
  "user.attributes"() {a = "", b = "quote \22 slash \\ line \0A byte \FF é", c = "typed" : i32} : () -> ()
  "user.attributes"() {nested = [1, [2 : i8], {a = {}}], "not bare" = [], type = (i32) -> f32} : () -> ()
  "user.attributes"() {a = @f, b = @"with space"::@inner} : () -> ()
  "user.attributes"() {a = array<i64>, b = array<i1: true, false>, c = array<i8: -1, 2>, d = array<f32: 1.500000e+00>} : () -> ()
  "user.attributes"() {a = dense<7> : tensor<2x3xi32>, b = dense<[[1, 2], [3, 4]]> : tensor<2x2xui8>, c = dense<> : tensor<0xf32>} : () -> ()
  "user.attributes"() {a = dense<[true, false]> : vector<2xi1>, b = dense<[1.000000e+00, 0x7F800000]> : tensor<2xf32>} : () -> ()
  "user.attributes"() {a = dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, b = dense<["a", "b"]> : tensor<2x!user.string>} : () -> ()
  "user.attributes"() {a = sparse<[[0, 1]], [5]> : tensor<2x2xi32>, b = dense_resource<blob> : tensor<1xi32>} : () -> ()
  "user.attributes"() {a = affine_map<(d0)[s0] -> (d0 floordiv 2 + s0)>, b = affine_set<(d0) : (d0 - 1 >= 0, d0 == 4)>} : () -> ()
  "user.attributes"() {a = strided<[4, 1]>, b = distinct[0]<42 : i32>, c = loc("file":1:2)} : () -> ()
  "user.attributes"() {a = #user.plain, b = #user.body<{x = [1]}, ~$> : i32, c = #user<"quoted">} : () -> ()
}

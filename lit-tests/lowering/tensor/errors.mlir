// RUN: terrace-opt %s --te-to-tir --allow-unregistered-dialect --verify-diagnostics

// expected-error @+1 {{the conversion leaves a cast from (!tir.buffer<[n], f32>) to (!te.tensor<[n], f32>)}}
func.func @unknown_user(%x: !te.tensor<[n], f32>) {
  // expected-note @+1 {{`other.print` needs it}}
  "other.print"(%x) : (!te.tensor<[n], f32>) -> ()
  return
}

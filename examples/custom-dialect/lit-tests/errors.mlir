// RUN: cx-opt %s --split-input-file --verify-diagnostics --cx-to-te --cx-to-arith

// expected-error @+1 {{expected a float for the parts, found i32}}
func.func private @integers(!cx.complex<i32>)

// -----

func.func @mixed_parts() {
  // expected-error @+1 {{expected f32 for the imaginary part too, found f64}}
  %z = cx.constant (1.0 : f32, 2.0 : f64)
  return
}

// -----

func.func @three_parts() {
  // expected-error @+1 {{expected a vector of two floats}}
  %z = "cx.constant"() <{value = dense<1.0> : vector<3xf32>}> : () -> !cx.complex<f32>
  return
}

// -----

func.func @not_complex(%x: f32) {
  // expected-error @+1 {{expected a !cx.complex}}
  %z = cx.conj %x
  return
}

// -----

// expected-error @+1 {{the conversion leaves a cast from (f32, f32) to (!cx.complex<f32>)}}
func.func @no_lowering(%c: i1, %z: !cx.complex<f32>) {
  // expected-note @+1 {{`arith.select` needs it}}
  %chosen = arith.select %c, %z, %z : !cx.complex<f32>
  return
}

// -----

func.func @not_square(%a: !te.tensor<[m, 3, 2], f32>) {
  // expected-error @+1 {{expected a square matrix, found m by 3}}
  %b = cx.power %a to 2
  return
}

// -----

func.func @no_factors(%a: !te.tensor<[n, n, 2], f32>) {
  // expected-error @+1 {{expected an exponent of at least 1, found 0}}
  %b = cx.power %a to 0
  return
}

// -----

func.func @real_matrix(%a: !te.tensor<[n, n], f32>) {
  // expected-error @+1 {{expected a !te.tensor<[rows, columns, 2]> of floats}}
  %b = cx.power %a to 2
  return
}

// -----

func.func @depths(%a: !te.tensor<[m, k, 2], f32>) {
  // expected-error @+1 {{expected k rows on the right, found m}}
  %b = cx.matmul %a, %a
  return
}

// -----

func.func @precisions(%a: !te.tensor<[n, n, 2], f32>, %b: !te.tensor<[n, n, 2], f64>) {
  // expected-error @+1 {{expected parts of f32 on the right, found f64}}
  %c = cx.matmul %a, %b
  return
}

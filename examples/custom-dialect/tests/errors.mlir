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

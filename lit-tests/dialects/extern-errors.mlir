// RUN: terrace-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: !te.tensor<[4], f32>) {
  // expected-error @+1 {{expected an `out` for each of 1 tensor results, found 0}}
  %y = te.extern packed "f"(%x) : !te.tensor<[4], f32>
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected a tensor for each result but the last, found i32}}
  %x, %y = te.extern packed "f"(out) : i32, !te.tensor<[4], f32>
  return
}

// -----
func.func @f(%x: !tir.buffer<[4], f32>) {
  // expected-error @+1 {{found the buffer %x; use `tir.extern`}}
  te.extern packed "f"(%x)
  return
}

// -----
func.func @f(%x: !te.tensor<[4], f32>) {
  // expected-error @+1 {{found the tensor %x; use `te.extern`}}
  tir.extern packed "f"(%x)
  return
}

// -----
func.func @f(%x: f32) {
  // expected-error @+1 {{expected a buffer after `out`, found %x of type f32}}
  tir.extern c "f"(out %x)
  return
}

// -----
func.func @f(%x: !tir.buffer<[4], f32>) {
  // expected-error @+1 {{expected %x to be passed once, as it is written, found it twice}}
  tir.extern c "f"(%x, out %x)
  return
}

// -----
func.func @f() {
  // expected-note @+1 {{defined here}}
  %table = tir.constant dense<[1, 2]> : tensor<2xi32>
  // expected-error @+1 {{expected a buffer that may be written, found the constant %table}}
  tir.extern c "f"(inout %table)
  return
}

// -----
func.func @f(%x: f16) {
  // expected-error @+1 {{as a scalar of a C function, found f16}}
  tir.extern c "f"(%x)
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{up to 64 bits as a scalar of a packed function, found i128}}
  %x = tir.extern packed "f"() : i128
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{in a C symbol, found "a b"}}
  tir.extern c "a b"()
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{generated code keeps the prefix "terrace_" for itself}}
  tir.extern c "terrace_free"()
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected a name that is not empty}}
  tir.extern packed ""()
  return
}

// -----
func.func @f(%x: index) {
  // expected-error @+1 {{expected the values of the signature "if", found (index)}}
  rt.packed "f" as "if"(%x)
  return
}

// -----
func.func @f() {
  // expected-error @+2 {{cannot prove that the iterations of the parallel loop %i are independent}}
  // expected-note @+2 {{may have any effect}}
  tir.for parallel %i : 4 {
    tir.extern c "tick"()
  }
  return
}

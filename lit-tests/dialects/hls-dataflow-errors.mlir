// RUN: terrace-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected an array of 1 to 65536 streams, found [4, 0]}}
func.func private @f(%s: !hls.stream<f32, shape = [4, 0]>)

// -----
// expected-error @+1 {{as the element, found vector<4xf32>}}
func.func private @f(%s: !hls.stream<vector<4xf32>>)

// -----
// expected-error @+1 {{expected `private` on a function that takes a stream}}
func.func @f(%s: !hls.stream<f32>) {
  return
}

// -----
// expected-error @+1 {{expected no stream among the results, found !hls.stream<f32>}}
func.func private @f() -> !hls.stream<f32>

// -----
func.func private @f(%s: !hls.stream<f32, shape = [2]>) {
  // expected-error @+1 {{expected 1 index for %s of type !hls.stream<f32, shape = [2]>, found 0}}
  %x = hls.read %s
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected `hls.stream` directly inside an `hls.dataflow`}}
  %s = hls.stream : !hls.stream<f32>
  return
}

// -----
func.func @f() {
  hls.dataflow {
    // expected-error @+1 {{expected a depth of 1 to 1073741824, found 0}}
    %s = hls.stream depth 0 : !hls.stream<f32>
  }
  return
}

// -----
func.func @f() {
  hls.dataflow {
    %s = hls.stream : !hls.stream<f32>
    // expected-error @+1 {{found `hls.read`; put it in a stage}}
    %x = hls.read %s
  }
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected `hls.stage` directly inside an `hls.dataflow`}}
  hls.stage "a" {}
  return
}

// -----
func.func @f() {
  hls.dataflow {
    hls.stage "a" {}
    // expected-error @+1 {{expected each stage to have its own name, found "a" twice}}
    hls.stage "a" {}
  }
  return
}

// -----
func.func @f(%x: !tir.buffer<[n], f32>) {
  hls.dataflow {
    // expected-error @+1 {{expected a grid of constant size, found n}}
    hls.stage "a" [%i : n] {}
  }
  return
}

// -----
func.func @f() {
  hls.dataflow {
    // expected-error @+1 {{expected extents of at least 1, found [0]}}
    hls.stage "a" [%i : 0] {}
  }
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected at most 16384 stages, found 40000}}
  hls.dataflow {
    hls.stage "a" [%i : 200, %j : 200] {}
  }
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected at least 1 after `pipeline`, found 0}}
  tir.for %i : 4 pipeline 0 {}
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected a serial loop for `unroll 2`, found `vector`}}
  tir.for vector %i : 4 unroll 2 {}
  return
}

// -----
func.func @f(%x: !tir.buffer<[4], f32>) {
  // expected-error @+1 {{expected no factor after `complete`, found 2}}
  hls.partition %x complete 2
  return
}

// -----
func.func @f(%x: !tir.buffer<[4], f32>) {
  // expected-error @+1 {{expected a factor of at least 1 after `block`}}
  hls.partition %x block
  return
}

// -----
func.func @f(%x: !tir.buffer<[4], f32>) {
  // expected-error @+1 {{expected one of the 1 axes of %x, found axis 1}}
  hls.partition %x cyclic 2 axis 1
  return
}

// -----
func.func @f(%x: !tir.buffer<[4], f32>, %y: f32) {
  // expected-error @+1 {{expected a RAM for %x, which is written, found `rom_1p`}}
  hls.memory %x rom_1p
  tir.store %y, %x[0]
  return
}

// -----
// expected-error @+1 {{expected a tensor or a buffer for an `m_axi` port, found i32}}
func.func @f(%x: i32 {hls.port = #hls.port<m_axi>}) {
  return
}

// -----
// expected-error @+1 {{expected #hls.port<...> for `hls.port`, found "axis"}}
func.func @f(%x: i32 {hls.port = "axis"}) {
  return
}

// -----
// expected-error @+1 {{expected no bundle for `axis`}}
func.func private @f(%x: !tir.buffer<[4], f32> {hls.port = #hls.port<axis, bundle = "a">})

// -----
// expected-error @+1 {{expected an identifier as the bundle, found "a b"}}
func.func private @f(%x: !tir.buffer<[4], f32> {hls.port = #hls.port<m_axi, bundle = "a b">})

// -----
// expected-error @+1 {{expected ports only on a public function or one marked `hls.top`, but @f is private}}
func.func private @f(%x: i32 {hls.port = #hls.port<s_axilite>})

// -----
func.func @f() {
  // expected-error @+1 {{expected the name of a C++ function, found "a.b"}}
  hls.ip "a.b" from "a.cpp"()
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected the path of a source file, found ""}}
  hls.ip "a" from ""()
  return
}

// -----
func.func @f(%x: i32) {
  // expected-error @+1 {{expected a buffer after `out`, found %x of type i32}}
  hls.ip "a" from "a.cpp"(out %x)
  return
}

// -----
func.func @f(%x: !te.tensor<[4], f32>) {
  // expected-error @+1 {{expected scalars, buffers and streams, found the tensor %x}}
  hls.ip "a" from "a.cpp"(%x)
  return
}

// -----
func.func @f(%x: !tir.buffer<[4], f32>) {
  // expected-error @+1 {{expected %x to be passed once, as it is written, found it twice}}
  hls.ip "a" from "a.cpp"(%x, out %x)
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected a scalar result, found !tir.buffer<[4], f32>}}
  %x = hls.ip "a" from "a.cpp"() : !tir.buffer<[4], f32>
  return
}

// -----
func.func private @model(%x: !tir.buffer<[4], f32>, %y: f32) {
  tir.store %y, %x[0]
  return
}

func.func @f(%x: !tir.buffer<[4], f32>, %y: f32) {
  // expected-error @+1 {{expected `out` or `inout` on %x, which @model writes}}
  hls.ip "a" from "a.cpp"(%x, %y) model @model
  return
}

// RUN: terrace-opt %s --target llvm --lower --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error @+1 {{cannot compile an integer of 4097 bits: the limits are 1 and 4096}}
func.func @too_wide(%x: !te.tensor<[4], ui4097>, %widest: i4096) {
  return
}

// -----

// expected-error @+1 {{cannot compile an integer of 0 bits: the limits are 1 and 4096}}
func.func @no_bits(%x: i0) {
  return
}

// -----

// expected-error @+1 {{cannot compile a value of type tensor<4xf32>}}
func.func @builtin_tensor(%x: tensor<4xf32>) {
  return
}

// -----

func.func @unknown() {
  // expected-error @+1 {{cannot compile `other.op`: no dialect declares it}}
  "other.op"() : () -> ()
  return
}

// -----

func.func @cast(%x: i32) -> f32 {
  // expected-error @+1 {{cannot compile `builtin.unrealized_conversion_cast` for llvm}}
  %y = builtin.unrealized_conversion_cast %x : i32 to f32
  return %y : f32
}

// -----

func.func @bound(%y: !tir.buffer<[4], index>) {
  // expected-error @+1 {{expected a serial, parallel, vector or unroll loop for llvm, found %i bound to thread_x}}
  tir.for thread_x %i : 4 {
    tir.store %i, %y[%i]
  }
  return
}

// -----

func.func @symbolic_lanes(%y: !tir.buffer<[n], index>) {
  // expected-error @+1 {{expected a constant extent for the vector loop %i, within the limit of 1024 lanes, found n}}
  tir.for vector %i : n {
    tir.store %i, %y[%i]
  }
  return
}

// -----

func.func @many_lanes(%y: !tir.buffer<[1025], index>) {
  // expected-error @+1 {{the vector loop %i has 1025 lanes, and the limit is 1024}}
  tir.for vector %i : 1025 {
    tir.store %i, %y[%i]
  }
  return
}

// -----

func.func @symbolic_copies(%y: !tir.buffer<[n], index>) {
  // expected-error @+1 {{expected a constant extent for the unroll loop %i, within the limit of 65536 ops, found n}}
  tir.for unroll %i : n {
    tir.store %i, %y[%i]
  }
  return
}

// -----

func.func @many_copies(%y: !tir.buffer<[1000, 1000], index>) {
  // expected-error @+1 {{unrolling %i gives 1000000 ops, and the limit is 65536}}
  tir.for unroll %i : 1000 {
    tir.for unroll %j : 1000 {
      tir.store %i, %y[%i, %j]
    }
  }
  return
}

// RUN: terrace-opt %s --split-input-file --verify-diagnostics -o /dev/null
// The round trips are in backends/opencl/transfers.mlir and checks.mlir.

func.func private @host() {
  return
}

func.func @f(%narrow: i1) {
  // expected-error @below {{expected a kernel, found the host function @host}}
  simt.dispatch @host() blocks [1, 1, 1] narrow %narrow
  return
}

// -----

func.func private @kernel(%a: !tir.buffer<[4], f32>) attributes {simt.kernel} {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
  }
  return
}

func.func @on_host(%a: !tir.buffer<[4], f32>, %narrow: i1) {
  // expected-error @below {{expected (!simt.buffer<[4], f32>) for the arguments of @kernel, found (!tir.buffer<[4], f32>)}}
  simt.dispatch @kernel(%a) blocks [1, 1, 1] narrow %narrow
  return
}

func.func @flat(%narrow: i1) {
  %a = simt.alloc : !simt.buffer<[4], f32>
  // expected-error @below {{expected 3 axes of blocks, found 1}}
  simt.dispatch @kernel(%a) blocks [1] narrow %narrow
  return
}

// -----

func.func @no_room(%report: !tir.buffer<[1], index>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    // expected-error @below {{expected at least !tir.buffer<[2], index>, found !tir.buffer<[1], index>}}
    simt.fail 1 to %report(%tx)
  }
  return
}

// -----

func.func @no_code(%report: !tir.buffer<[1], index>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    // expected-error @below {{expected a positive code of 32 bits, found 0}}
    simt.fail 0 to %report
  }
  return
}

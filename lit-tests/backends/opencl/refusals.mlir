// RUN: terrace-opt %s --split-input-file --verify-diagnostics --confine-launches -o /dev/null

func.func @external(%x: f32) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    // expected-error @below {{expected no external call in a kernel, found one of "show"}}
    tir.extern c "show"(%x)
  }
  return
}

// -----

func.func private @forever() {
  // expected-error @below {{expected no recursion in a kernel, found that @forever calls itself}}
  tir.call @forever()
  return
}

func.func @recursive() {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    tir.call @forever()
  }
  return
}

// -----

func.func private @elsewhere()

func.func @declared() {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    // expected-error @below {{expected a function with a body of one block in a kernel, found @elsewhere}}
    tir.call @elsewhere()
  }
  return
}

// -----

func.func private @inner() {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
  }
  return
}

func.func @outer() {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    // expected-error @below {{expected no launch inside a kernel, found that @inner has one}}
    tir.call @inner()
  }
  return
}

// -----

func.func @waits(%holds: i1) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 2, %ty : 1, %tz : 1] {
    // expected-error @below {{cannot compile an assertion in a kernel whose threads wait for each other}}
    tir.assert %holds, "no"
    // expected-note @below {{they wait here}}
    simt.barrier
  }
  return
}

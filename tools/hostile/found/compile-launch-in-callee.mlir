

func.func private @inner() {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
  }
  return
}

func.func @outer() {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    tir.call @inner()
  }
  return
}


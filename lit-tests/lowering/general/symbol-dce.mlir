// RUN: terrace-opt %s --symbol-dce | FileCheck %s --implicit-check-not=@dead

// CHECK: func.func @entry
func.func @entry() {
  func.call @reached() : () -> ()
  return
}

// CHECK: func.func private @reached
func.func private @reached() {
  func.call @declared() : () -> ()
  return
}

// CHECK: func.func private @declared
func.func private @declared()

func.func private @dead_ping() {
  func.call @dead_pong() : () -> ()
  return
}

func.func private @dead_pong() {
  func.call @dead_ping() : () -> ()
  return
}

// CHECK: module @inner
// CHECK-NEXT: func.func nested @visible
module @inner {
  func.func nested @visible()
  func.func private @dead_inside()
}

// RUN: %round-trip %s | %same-as %s
// Upstream reads the same custom form, and its generic form means the same here.
// RUN: mlir-opt %s --mlir-print-op-generic | terrace-opt - | mlir-opt > %t
// RUN: mlir-opt %s | diff %t -

module @outer attributes {user.note = "kept"} {
  func.func private @declared(i32 {user.flag}, f32) -> (i32 {user.unit = "m"}, f32)
  func.func private @higher((i32) -> i32) -> (() -> ())

  func.func @"a name with spaces"(%a: i32 {user.flag}, %x: f32) -> f32 attributes {user.level = 3 : i64} {
    %pair:2 = call @declared(%a, %x) : (i32, f32) -> (i32, f32)
    %first, %second = call @declared(%pair#0, %pair#1) {user.hot} : (i32, f32) -> (i32, f32)
    call @nothing() : () -> ()
    return {user.last} %second : f32
  }

  func.func nested @nothing() {
    %made = builtin.unrealized_conversion_cast to i32
    %cast:2 = builtin.unrealized_conversion_cast %made : i32 to i16, i16
    return
  }

  module {
  }
}

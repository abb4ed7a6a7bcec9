// RUN: terrace-opt %s --verify-diagnostics
// An error points at the line in this file, and also names the place that the op says it comes from.

func.func @f(%a: i32) {
  // expected-note @below {{this comes from "model.py":12:4}}
  // expected-error @below {{expected a float}}
  %0 = arith.addf %a, %a : i32 loc("model.py":12:4)
  // expected-error @below {{expected a float}}
  %1 = arith.addf %a, %a : i32 loc(unknown)
  return
}

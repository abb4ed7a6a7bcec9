// RUN: terrace-opt %s --verify-diagnostics
// RUN: not terrace-opt %s 2>/dev/null | count 0
// One run reports every independent error, and none that follows from another.

// expected-error @below {{expected a type, found `fp32`}}
!broken = !te.tensor<[4], fp32>

func.func @failed_values(%x: !te.tensor<[n], f32>, %a: f32) -> f32 {
  // expected-error @below {{expected `,`, found `%a`}}
  %first = arith.addf %a %a : f32
  // A use of a value whose op failed is taken on trust, even where its type would be needed.
  %second = arith.mulf %first, %first : f32
  %third = te.read %first[0]
  %fourth = arith.addi %third, %third : i32
  // The rest of such an op is still checked.
  // expected-error @below {{expected a type, found `f33`}}
  %fifth = arith.addf %first, %second : f33
  // expected-error @below {{%typo is not defined}}
  %sixth = te.read %typo[0]
  %seventh = arith.addf %sixth, %sixth : f32
  %eighth = te.call @elsewhere(%x) : !broken
  return %fifth : f32
}

// The regions of an op with an error are still searched, with any name taken on trust.
// expected-error @below {{expected `:`, found `f32`}}
func.func @failed_header(%a f32) {
  // expected-error @below {{expected `:`, found `4`}}
  tir.for %i 4 {
    %fine = tir.index %i + 1
    // expected-error @below {{expected an integer that fits i8}}
    %wide = arith.constant 300 : i8
  }
  return
}

func.func @incomplete_lines(%a: f32, %b: !tir.buffer<[4], f32>) {
  // expected-error @below {{expected a value such as `%x`, found the end of the op}}
  %first = arith.addf %a,
  // expected-error @below {{expected a type, found the end of the op}}
  %second = arith.addf %a, %a :
  // expected-note @below {{to close this `[`}}
  // expected-error @below {{expected `]`, found the end of the statement}}
  tir.store %second, %b[0
  tir.store %first, %b[1]
  %y = te.compute "lost_its_yield" [%i : 4] : f32 {
    // expected-error @below {{unknown op `te.yeild`}}
    te.yeild %a
  }
  %z = te.read %y[0]
  return
}

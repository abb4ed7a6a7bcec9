// RUN: terrace-opt %s --vectorize-loops --verify-diagnostics

func.func @too_early(%y: !tir.buffer<[4], index>) {
  // expected-error @+1 {{expected no block in the vector loop %i, found "fill": run --lower-blocks first}}
  tir.for vector %i : 4 {
    // expected-note @+1 {{the block is here}}
    tir.block "fill" [%vi = %i] {
      tir.store %vi, %y[%vi]
    }
  }
  return
}

// Loops that are bound to a GPU's blocks and threads mean what serial loops mean.
// RUN: terrace-run %s --target interp | FileCheck %s
// CHECK: %out: index[2, 3] = [ [-1, 0, 1], [9, 10, 11] ]
func.func @bound(%out: !tir.buffer<[2, 3], index>) {
  tir.for block_x %b : 2 {
    tir.for thread_x %t : -1 to 2 {
      %value = tir.index %b * 10 + %t
      tir.store %value, %out[%b, %t + 1]
    }
  }
  return
}

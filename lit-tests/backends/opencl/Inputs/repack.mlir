// Each thread gathers four floats 576 apart, and stores them side by side.
func.func @repack(%w: !tir.buffer<[64, 64, 3, 3], f32>, %packed: !tir.buffer<[16, 64, 3, 3, 4], f32> {tir.result}) {
  simt.launch "weights" blocks [%bx : 16, %by : 3, %bz : 3] threads [%tx : 64, %ty : 1, %tz : 1] {
    tir.for vector %lane : 4 {
      %x = tir.load %w[4 * %bx + %lane, %tx, %by, %bz]
      tir.store %x, %packed[%bx, %tx, %by, %bz, %lane]
    }
  }
  return
}

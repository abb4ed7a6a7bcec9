// C = A × B on a systolic array of 4 × 4 processing elements, one 4 × 4 tile of C at a time.
// Rows of A flow east and columns of B flow south. Each element keeps one sum, and sends it to "store".
//
//   terrace-run examples/systolic_matmul.mlir --dim m=3,k=20,n=2 --check
//   terrace-opt examples/systolic_matmul.mlir --print-graph | dot -Tsvg > systolic.svg

// Multiplies what passes through it, and hands both factors on.
func.func private @pe(%west: !hls.stream<i8>, %north: !hls.stream<i8>,
                      %east: !hls.stream<i8>, %south: !hls.stream<i8>,
                      %sums: !hls.stream<i32>, %length: index) {
  %zero = arith.constant 0 : i32
  %sum = tir.alloc : !tir.buffer<[], i32, scope = local>
  tir.store %zero, %sum[]
  tir.for %step : %length pipeline 1 {
    %a = hls.read %west
    %b = hls.read %north
    hls.write %a, %east
    hls.write %b, %south
    %wide_a = arith.extsi %a : i8 to i32
    %wide_b = arith.extsi %b : i8 to i32
    %product = arith.muli %wide_a, %wide_b : i32
    %before = tir.load %sum[]
    %after = arith.addi %before, %product : i32
    tir.store %after, %sum[]
  }
  %total = tir.load %sum[]
  hls.write %total, %sums
  return
}

func.func @systolic_matmul(
    %a: !tir.buffer<[4 * m, k], i8> {hls.port = #hls.port<m_axi, bundle = "gmem0">},
    %b: !tir.buffer<[k, 4 * n], i8> {hls.port = #hls.port<m_axi, bundle = "gmem1">},
    %c: !tir.buffer<[4 * m, 4 * n], i32> {hls.port = #hls.port<m_axi, bundle = "gmem2">}) {
  hls.dataflow {
    %across = hls.stream depth 4 : !hls.stream<i8, shape = [4, 5]>
    %down = hls.stream depth 4 : !hls.stream<i8, shape = [5, 4]>
    %results = hls.stream : !hls.stream<i32, shape = [4, 4]>

    hls.stage "feed_a" {
      tir.for %row : m {
        tir.for %column : n {
          tir.for %step : k pipeline 4 {
            tir.for unroll %i : 4 {
              %item = tir.load %a[%row * 4 + %i, %step]
              hls.write %item, %across[%i, 0]
            }
          }
        }
      }
    }

    hls.stage "feed_b" {
      tir.for %row : m {
        tir.for %column : n {
          tir.for %step : k pipeline 4 {
            tir.for unroll %j : 4 {
              %item = tir.load %b[%step, %column * 4 + %j]
              hls.write %item, %down[0, %j]
            }
          }
        }
      }
    }

    hls.stage "pe" [%i : 4, %j : 4] {
      %west = hls.pick %across[%i, %j]
      %east = hls.pick %across[%i, %j + 1]
      %north = hls.pick %down[%i, %j]
      %south = hls.pick %down[%i + 1, %j]
      %sums = hls.pick %results[%i, %j]
      %length = tir.index k
      tir.for %tile : m * n {
        tir.call @pe(%west, %north, %east, %south, %sums, %length)
      }
    }

    // What leaves the array's far edges must still be read.
    hls.stage "drain" {
      tir.for %step : m * n * k pipeline 1 {
        tir.for unroll %edge : 4 {
          %spent_a = hls.read %across[%edge, 4]
          %spent_b = hls.read %down[4, %edge]
        }
      }
    }

    hls.stage "store" {
      tir.for %row : m {
        tir.for %column : n {
          tir.for %i : 4 {
            tir.for %j : 4 pipeline 1 {
              %sum = hls.read %results[%i, %j]
              tir.store %sum, %c[%row * 4 + %i, %column * 4 + %j]
            }
          }
        }
      }
    }
  }
  return
}

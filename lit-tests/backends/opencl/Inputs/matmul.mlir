// A product of any size, with shared tiles that are fetched as vectors, and a tile of 2 x 4 in registers.
func.func @matmul(%a: !tir.buffer<[m, k], f32>, %b: !tir.buffer<[k, n], f32>, %c: !tir.buffer<[m, n], f32> {tir.result}) {
  %zero = arith.constant 0.0 : f32
  simt.launch "tiles" blocks [%bx : n ceildiv 16, %by : m ceildiv 16, %bz : 1] threads [%tx : 4, %ty : 8, %tz : 1] {
    %left = tir.alloc : !tir.buffer<[16, 8], f32, scope = shared>
    %right = tir.alloc : !tir.buffer<[8, 16], f32, scope = shared>
    %sums = tir.alloc : !tir.buffer<[2, 4], f32, scope = local>
    tir.for unroll %i : 2 {
      tir.for vector %j : 4 {
        tir.store %zero, %sums[%i, %j]
      }
    }
    tir.for %ko : k ceildiv 8 {
      tir.for vector %j : 4 {
        %row = tir.index 2 * %ty + %tx floordiv 2
        %column = tir.index 4 * (%tx mod 2) + %j
        %x = tir.load %a[16 * %by + %row, 8 * %ko + %column] if [16 * %by + %row < m, 8 * %ko + %column < k] else %zero
        tir.store %x, %left[%row, %column]
      }
      tir.for vector %j : 4 {
        %column = tir.index 16 * %bx + 4 * %tx + %j
        %y = tir.load %b[8 * %ko + %ty, %column] if [8 * %ko + %ty < k, %column < n] else %zero
        tir.store %y, %right[%ty, 4 * %tx + %j]
      }
      simt.barrier
      tir.for %ki : 8 {
        tir.for unroll %i : 2 {
          tir.for vector %j : 4 {
            %x = tir.load %left[2 * %ty + %i, %ki]
            %y = tir.load %right[%ki, 4 * %tx + %j]
            %product = arith.mulf %x, %y fastmath<contract> : f32
            %old = tir.load %sums[%i, %j]
            %sum = arith.addf %old, %product fastmath<contract> : f32
            tir.store %sum, %sums[%i, %j]
          }
        }
      }
      simt.barrier
    }
    tir.for unroll %i : 2 {
      tir.for vector %j : 4 {
        tir.if [16 * %by + 2 * %ty + %i < m, 16 * %bx + 4 * %tx + %j < n] {
          %sum = tir.load %sums[%i, %j]
          tir.store %sum, %c[16 * %by + 2 * %ty + %i, 16 * %bx + 4 * %tx + %j]
        }
      }
    }
  }
  return
}

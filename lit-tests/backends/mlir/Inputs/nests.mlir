// Programs in tir, for export.

func.func @row_sums(%a: !tir.buffer<[n, m], f32>, %out: !tir.buffer<[n], f32>) {
  %one = arith.constant 1.0 : f32
  tir.for parallel %io : (n + 3) floordiv 4 {
    tir.for %j : m {
      tir.for unroll %ii : 4 {
        tir.block "sum" [%i = %io * 4 + %ii] reduce [%k = %j] where [%io * 4 + %ii < n] {
          tir.init {
            tir.store %one, %out[%i]
          }
          %so_far = tir.load %out[%i]
          %term = tir.load %a[%i, %k]
          %sum = arith.addf %so_far, %term : f32
          tir.store %sum, %out[%i]
        }
      }
    }
  }
  return
}

func.func private @reverse(%from: !tir.buffer<[n], i32>, %to: !tir.buffer<[n], i32>) {
  tir.for %i : n {
    %value = tir.load %from[n - 1 - %i]
    tir.store %value, %to[%i]
  }
  return
}

func.func @views_and_calls(%x: !tir.buffer<[3, m], i32>) {
  %table = tir.constant dense<[5, 6, 7]> : tensor<3xi32>
  %lower = tir.view %x at m : !tir.buffer<[2, m], i32>
  %last = tir.view %lower at m : !tir.buffer<[m], i32>
  %copy = tir.alloc : !tir.buffer<[m], i32>
  tir.for %j : m {
    tir.prefetch %x[0, %j + 8]
    %value = tir.load %x[0, %j]
    %extra = tir.load %table[%j] if [%j < 3] else %value
    tir.store %extra, %copy[%j]
  }
  tir.call @reverse(%copy, %last)
  return
}

func.func @halving(%x: !tir.buffer<[n], i32>) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %steps = tir.alloc : !tir.buffer<[], i32>
  tir.store %zero, %steps[]
  %has_some = tir.holds [n > 0]
  tir.assert %has_some, "expected an element"
  tir.for %i : 1 to n {
    tir.while {
      %value = tir.load %x[%i]
      %goes_on = arith.cmpi ne, %value, %zero : i32
      tir.yield %goes_on
    } do {
      %value = tir.load %x[%i]
      %half = arith.shrui %value, %one : i32
      tir.store %half, %x[%i]
      %so_far = tir.load %steps[]
      %is_negative = arith.cmpi slt, %value, %zero : i32
      %more = tir.if %is_negative [%i mod 2 == 0] -> (i32) {
        tir.yield %value
      } else {
        tir.yield %one
      }
      %next = arith.addi %so_far, %more : i32
      tir.store %next, %steps[]
    }
  }
  %total = tir.load %steps[]
  return %total : i32
}

func.func @vectors(%x: !tir.buffer<[4, 6], f32>, %y: !tir.buffer<[4, 6], f32>, %flags: !tir.buffer<[6], i1>) -> f32 {
  %start = arith.constant 1 : index
  %stride = arith.constant 6 : index
  %column = tir.ramp %start, %stride : vector<4xindex>
  %mask = tir.vload %flags[1] : vector<4xi1>
  %row = tir.vload %x[2, 1] mask %mask : vector<4xf32>
  %down = tir.gather %x[0, 2] offsets %column : vector<4xf32>
  %mixed = tir.shuffle %row, %down [7, 0, 5, 2]
  %lane = tir.extract %down[3]
  %same = tir.broadcast %lane : vector<4xf32>
  %greatest = tir.reduce max %mixed : f32
  %listed = tir.pack %lane, %greatest, %greatest, %lane : vector<4xf32>
  %sum = math.fma %same, %listed, %mixed : vector<4xf32>
  tir.vstore %sum, %y[0, 2]
  tir.vstore %down, %y[3, 2] mask %mask
  tir.scatter %sum, %y[0, 0] offsets %column mask %mask
  %is_less = arith.cmpf olt, %row, %down : vector<4xf32>
  tir.vstore %is_less, %flags[2]
  return %greatest : f32
}

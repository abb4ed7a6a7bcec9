// RUN: %round-trip %s | %same-as %s

module {
  func.func @row_sums(%a: !tir.buffer<[n, m], f32>, %out: !tir.buffer<[n], f32>) {
    %zero = arith.constant 0.000000e+00 : f32
    tir.for parallel %io : (n + 3) floordiv 4 {
      tir.for unroll %ii : 4 {
        tir.for %j : m {
          tir.block "sum" [%i = %io * 4 + %ii] reduce [%k = %j] where [%io * 4 + %ii < n] {
            tir.init {
              tir.store %zero, %out[%i]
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

  func.func @loops(%a: !tir.buffer<[n], i32>) {
    tir.for vector %i : 1 to min(n, 4) assume_independent {
      tir.block "ordered" ordered [%o = %i] assume_independent {
      }
    } {user.note}
    tir.for block_x %bx : 2 {
      tir.for thread_y %ty : -1 to 1 {
        tir.for vthread %v : %ty to max(%bx, n) {
        }
      }
    }
    tir.block "no_axes" {
    }
    return
  }

  func.func @control(%a: !tir.buffer<[n], i32>, %c: i1, %i: index, %x: i32) -> i32 {
    tir.if [%i < n, %i mod 2 == 0, n != 3] {
      tir.store %x, %a[%i]
    }
    tir.if %c [%i >= 0] {
    } else {
      tir.assert %c, "a \22message\22"
    } {user.note}
    %y = tir.if %c -> (i32) {
      tir.yield %x
    } else {
      %guarded = tir.load %a[%i] if [%i >= 0, %i < n] else %x
      tir.yield %guarded
    }
    tir.while {
      %goes_on = tir.holds [%i >= 1]
      tir.yield %goes_on
    } do {
      func.call @loops(%a) : (!tir.buffer<[n], i32>) -> ()
    }
    %offset = tir.index %i * n + 1
    return %y : i32
  }

  func.func @memory(%c: i1, %i: index) {
    %tile = tir.alloc : !tir.buffer<[4, 8], i32, scope = shared>
    %row = tir.view %tile at %i * 8 : !tir.buffer<[8], i32, scope = shared>
    %scalar = tir.alloc {user.note} : !tir.buffer<[], i32, scope = local>
    %table = tir.constant dense<[1, 2, 3]> : tensor<3xi32>
    %x = tir.load %table[0]
    tir.store %x, %scalar[]
    tir.prefetch %tile[%i + 1, 0]
    %work = tir.alloc : !tir.buffer<[16], i32>
    tir.call @loops(%work)
    %y = tir.call @control(%work, %c, %i, %x) : i32
    return
  }

  func.func @vectors(%a: !tir.buffer<[n], f32>, %i: index, %x: f32, %m: vector<4xi1>) {
    %splat = tir.broadcast %x : vector<4xf32>
    %lanes = tir.ramp %i, %i : vector<4xindex>
    %plain = tir.vload %a[%i] : vector<4xf32>
    %masked = tir.vload %a[%i] mask %m else %splat : vector<4xf32>
    tir.vstore %plain, %a[%i + 4]
    tir.vstore %masked, %a[%i] mask %m
    %gathered = tir.gather %a[0] offsets %lanes mask %m else %splat : vector<4xf32>
    tir.scatter %gathered, %a[%i] offsets %lanes mask %m
    %lane = tir.extract %plain[3]
    %packed = tir.pack %x, %lane : vector<2xf32>
    %mixed = tir.shuffle %plain, %masked [0, 7, 1]
    %greatest = tir.reduce max %mixed : f32
    return
  }
}

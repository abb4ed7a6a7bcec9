// RUN: terrace-opt %s --split-input-file --verify-diagnostics

// expected-note @below {{%a has type !te.tensor<[3], i32>}}
func.func @too_long(%a: !te.tensor<[3], i32>) -> !te.tensor<[], i32> {
  %s = te.compute "s" [] sum [%k : 8] : i32 {
    // expected-error @below {{`%k` runs from 0 to 7, but axis 0 of %a has 3 elements}}
    %x = te.read %a[%k]
    te.yield %x
  }
  return %s : !te.tensor<[], i32>
}

// -----

// expected-note @below {{%a has type}}
func.func @symbolic(%a: !tir.buffer<[m, n], i32>) {
  tir.for %i : m {
    tir.for %j : n {
      // expected-error @below {{`%i - 1` runs from -1 to m - 2, but axis 0 of %a has m elements}}
      %x = tir.load %a[%i - 1, %j]
      // expected-error @below {{`%j + 1` runs from 1 to n, but axis 1 of %a has n elements}}
      tir.store %x, %a[%i, %j + 1]
    }
  }
  return
}

// -----

// expected-note @below {{%a has type}}
func.func @last_lane(%a: !tir.buffer<[10], f32>) {
  tir.for %i : 3 {
    // expected-error @below {{runs from 0 to 11, but axis 0 of %a has 10 elements}}
    %v = tir.vload %a[%i * 4] : vector<4xf32>
  }
  return
}

// -----

// expected-note @below {{%a has type}}
func.func @through_a_block(%a: !tir.buffer<[10], i32>, %x: i32) {
  tir.for %io : 3 {
    tir.for %ii : 4 {
      tir.block "fill" [%i = %io * 4 + %ii] {
        // expected-error @below {{runs from 0 to 11, but axis 0 of %a has 10 elements}}
        tir.store %x, %a[%i]
      }
    }
  }
  return
}

// -----

// None of these is sure to go out of range.
func.func @accepted(%a: !tir.buffer<[n], i32>, %b: !tir.buffer<[m], i32>, %at: index, %flag: i1) {
  %zero = arith.constant 0 : i32
  tir.for %i : n + 1 {
    %guarded = tir.load %a[%i] if [%i < n] else %zero
    %other_extent = tir.load %b[%i]
    tir.if %flag {
      %on_data = tir.load %a[%i]
    }
  }
  %given = tir.load %a[%at]
  tir.for %i : 0 {
    %never = tir.load %a[-1]
  }
  return
}

// RUN: %round-trip %s | %same-as %s

module {
  func.func @dense(%x: !te.tensor<[n, 2048], f32>, %w: !te.tensor<[512, 2048], f32>) -> !te.tensor<[n, 512], f32> {
    %y = te.compute "dense" [%i : n, %j : 512] sum [%k : 2048] : f32 {
      %a = te.read %x[%i, %k]
      %b = te.read %w[%j, %k]
      %p = arith.mulf %a, %b : f32
      te.yield %p
    }
    return %y : !te.tensor<[n, 512], f32>
  }

  func.func @guards_and_gathers(%x: !te.tensor<[n * 2 + 1], ui8>, %at: !te.tensor<[m], index>) {
    %zero = arith.constant 0 : i8
    %y = te.compute "a name with spaces" [%i : m] : ui8 {
      %j = te.read %at[%i]
      %a = te.read %x[%j - 1] if [%j >= 1, %j < n * 2 + 2] else %zero {user.note}
      te.yield %a
    } {user.note}
    return
  }

  func.func @reductions(%x: !te.tensor<[n], i32>, %start: i32) {
    %product = te.compute "product" [] product [%k : n] init(%start) : i32 {
      %a = te.read %x[%k]
      te.yield %a
    }
    %least:2 = te.compute "least" [] umin [%k : n, %l : 0] : ui32, ui32 {
      %a = te.read %x[%k]
      te.yield %a, %a
    }
    %no_axes = te.compute "no_axes" [] xor [] : i32 {
      %a = te.read %product[]
      te.yield %a
    }
    %none = arith.constant -1 : index
    %best, %where = te.compute "argmax" [] reduce [%k : n] init(%start, %none) : i32, index {
      %a = te.read %x[%k]
      te.yield %a, %k
    } combine (%so_far, %at, %new, %new_at) {
      %is_better = arith.cmpi sgt, %new, %so_far : i32
      %value = arith.select %is_better, %new, %so_far : i32
      %place = arith.select %is_better, %new_at, %at : index
      te.yield %value, %place
    }
    return
  }

  func.func @cumulative(%x: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
    %zero = arith.constant 0.000000e+00 : f32
    %sums = te.scan "cumsum" [%i : n] as %done : f32 {
      %before = te.read %done[%i - 1] if [%i >= 1] else %zero
      %a = te.read %x[%i]
      %sum = arith.addf %before, %a : f32
      te.yield %sum
    }
    return %sums : !te.tensor<[n], f32>
  }

  func.func @calls() -> !te.tensor<[2], f32> {
    %data = te.constant dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>
    %sums = te.call @cumulative(%data) : !te.tensor<[2], f32>
    return %sums : !te.tensor<[2], f32>
  }

  func.func @iota(%count: index {te.extent = "n"}) -> !te.tensor<[(n + 3) floordiv 4], index> {
    %y = te.compute "iota" [%i : (n + 3) floordiv 4] : index {
      te.yield %i
    }
    return %y : !te.tensor<[(n + 3) floordiv 4], index>
  }
}

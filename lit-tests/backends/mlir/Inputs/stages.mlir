// Programs in te, for export.

func.func @half_matmul(%a: !te.tensor<[m, k], f16>, %b: !te.tensor<[n, k], f16>) -> !te.tensor<[m, n], f16> {
  %one = arith.constant 1.0 : f16
  %c = te.compute "c" [%i : m, %j : n] sum [%k : k] init(%one) : f16 {
    %left = te.read %a[%i, %k]
    %right = te.read %b[%j, %k]
    %term = arith.mulf %left, %right : f16
    te.yield %term
  }
  return %c : !te.tensor<[m, n], f16>
}

func.func @windows(%x: !te.tensor<[2 * n + 1], i32>) -> (!te.tensor<[n], i32>, !te.tensor<[2 * n + 1], i32>) {
  %nine = arith.constant 9 : i32
  %taps = te.constant dense<[1, -2, 3]> : tensor<3xi32>
  %strided = te.compute "strided" [%i : n] max [%k : 3] : i32 {
    %a = te.read %x[2 * %i + %k]
    te.yield %a
  }
  %padded = te.compute "padded" [%i : 2 * n + 1] sum [%k : 3] : i32 {
    %a = te.read %x[%i + %k - 1] if [%i + %k >= 1, %i + %k <= 2 * n + 1] else %nine
    %tap = te.read %taps[2 - %k]
    %term = arith.muli %a, %tap overflow<nsw> : i32
    te.yield %term
  }
  return %strided, %padded : !te.tensor<[n], i32>, !te.tensor<[2 * n + 1], i32>
}

func.func @scan_and_argmax(%x: !te.tensor<[m, n], f32>) -> (!te.tensor<[m, n], f32>, !te.tensor<[m], index>) {
  %zero = arith.constant 0.0 : f32
  %sums = te.scan "sums" [%i : m, %j : n] as %done : f32 {
    %before = te.read %done[%i, %j - 1] if [%j >= 1] else %zero
    %a = te.read %x[%i, %j]
    %sum = arith.addf %before, %a : f32
    te.yield %sum
  }
  %lowest = arith.constant 0xFF800000 : f32
  %nowhere = arith.constant -1 : index
  %best, %where = te.compute "argmax" [%i : m] reduce [%k : n] init(%lowest, %nowhere) : f32, index {
    %a = te.read %sums[%i, %k]
    te.yield %a, %k
  } combine (%so_far, %at, %new, %new_at) {
    %is_better = arith.cmpf ogt, %new, %so_far : f32
    %value = arith.select %is_better, %new, %so_far : f32
    %place = arith.select %is_better, %new_at, %at : index
    te.yield %value, %place
  }
  return %sums, %where : !te.tensor<[m, n], f32>, !te.tensor<[m], index>
}

// Upstream leaves most of these undefined for some of the inputs.
func.func @undefined(%a: !te.tensor<[200], i8>, %b: !te.tensor<[200], i8>, %f: !te.tensor<[200], f32>)
    -> (!te.tensor<[200], i8>, !te.tensor<[200], i8>, !te.tensor<[200], i8>, !te.tensor<[200], i8>, !te.tensor<[200], i8>,
        !te.tensor<[200], index>) {
  %r:6 = te.compute "all" [%i : 200] : i8, i8, i8, i8, i8, index {
    %small = te.read %a[%i]
    %y = te.read %b[%i]
    %factor = arith.constant 32 : i8
    %x = arith.muli %small, %factor : i8
    %quotient = arith.divsi %x, %y : i8
    %rest = arith.remui %x, %y : i8
    %floored = arith.floordivsi %x, %y : i8
    %shifted = arith.shli %small, %y : i8
    %value = te.read %f[%i]
    %divisor = arith.sitofp %y : i8 to f32
    %ratio = arith.divf %value, %divisor : f32
    %large = arith.constant 500.0 : f32
    %scaled = arith.mulf %ratio, %large : f32
    %whole = arith.fptosi %scaled : f32 to i8
    %by = arith.index_cast %y : i8 to index
    %index = tir.index (%i - 100) floordiv %by + 1000 * ((%i - 100) mod %by)
    te.yield %quotient, %rest, %floored, %shifted, %whole, %index
  }
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5 : !te.tensor<[200], i8>, !te.tensor<[200], i8>, !te.tensor<[200], i8>,
      !te.tensor<[200], i8>, !te.tensor<[200], i8>, !te.tensor<[200], index>
}

func.func private @gathered(%table: !te.tensor<[rows], ui8>, %at: !te.tensor<[count], index>) -> !te.tensor<[count], ui8> {
  %found = te.compute "found" [%i : count] umax [%k : 2] : ui8 {
    %row = te.read %at[%i]
    %value = te.read %table[%row + %k]
    te.yield %value
  }
  return %found : !te.tensor<[count], ui8>
}

func.func @calls(%at: !te.tensor<[6], index>, %n: index {te.extent = "n"}) -> (!te.tensor<[6], ui8>, !te.tensor<[n], i1>) {
  %table = te.constant dense<[200, 3, 100, 255, 0]> : tensor<5xui8>
  %found = te.call @gathered(%table, %at) : !te.tensor<[6], ui8>
  %odd = te.compute "odd" [%i : n] or [%k : 0] : i1 {
    %is_odd = tir.holds [%i mod 2 == 1]
    te.yield %is_odd
  }
  return %found, %odd : !te.tensor<[6], ui8>, !te.tensor<[n], i1>
}

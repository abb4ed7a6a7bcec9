// Integer and index arithmetic holds for negative values and on overflow.

// RUN: %every-target %s --entry floor --input '[-7,7,-2147483648,5,-2147483648]' --input '[2,-2,3,0,-1]' \
// RUN:   | FileCheck %s --check-prefix FLOOR
// FLOOR:      i32[5] = [-4, -4, -715827883, 0, -2147483648]
// FLOOR-NEXT: index[5] = [-4, -4, -715827883, 0, 2147483648]
// FLOOR-NEXT: index[5] = [1, -1, 1, 5, 0]
// FLOOR-NEXT: index[5, 4] = [ [-3, 2, -2, 1], [2, 1, 1, 3], [-715827883, 1, -536870912, 0],
func.func @floor(%a: !tir.buffer<[n], i32>, %b: !tir.buffer<[n], i32>, %ints: !tir.buffer<[n], i32>,
                 %quotients: !tir.buffer<[n], index>, %remainders: !tir.buffer<[n], index>,
                 %by_constants: !tir.buffer<[n, 4], index>) {
  tir.for %i : n {
    %x = tir.load %a[%i]
    %y = tir.load %b[%i]
    %int = arith.floordivsi %x, %y : i32
    tir.store %int, %ints[%i]
    %p = arith.index_cast %x : i32 to index
    %q = arith.index_cast %y : i32 to index
    %quotient = tir.index %p floordiv %q
    %remainder = tir.index %p mod %q
    tir.store %quotient, %quotients[%i]
    tir.store %remainder, %remainders[%i]
    %third = tir.index %p floordiv 3
    %after_thirds = tir.index %p mod 3
    %quarter = tir.index %p floordiv 4
    %after_quarters = tir.index %p mod 4
    %all = tir.pack %third, %after_thirds, %quarter, %after_quarters : vector<4xindex>
    tir.vstore %all, %by_constants[%i, 0]
  }
  return
}

// RUN: %every-target %s --entry traps --input 1 --input -1 --input 100 | FileCheck %s --check-prefix TRAPS
// TRAPS:      i32 = 0
// TRAPS-NEXT: i8 = -28
// TRAPS-NEXT: index[4] = [2, 3, 0, 1]
func.func @traps(%x: i32, %y: i32, %byte: i8, %lanes: !tir.buffer<[4], index>) -> (i32, i8) {
  %four = arith.constant 4 : i32
  %scaled = arith.muli %x, %four : i32
  %sum = arith.addi %scaled, %y : i32
  %quotient = arith.divsi %sum, %four : i32
  %two = arith.constant 2 : i8
  %doubled = arith.muli %byte, %two overflow<nsw> : i8
  %halved = arith.divsi %doubled, %two : i8
  tir.for vector %lane : 4 {
    %wrapped = tir.index (2 + %lane) mod 4
    tir.store %wrapped, %lanes[%lane]
  }
  return %quotient, %halved : i32, i8
}

// RUN: %every-target %s --entry exact --input 9007199254740993 | FileCheck %s --check-prefix EXACT
// EXACT: ui64 = 9007199254740993
func.func @exact(%x: i64, %out: !tir.buffer<[], ui64>) {
  tir.store %x, %out[]
  return
}

// RUN: terrace-run %s --check --entry widest --dim n=3
func.func @widest(%a: !tir.buffer<[n], ui4096>, %b: !tir.buffer<[n], si1000>, %floats: !tir.buffer<[n], f64>) {
  tir.for %i : n {
    %x = tir.load %a[%i]
    %y = tir.load %b[%i]
    %long = arith.extsi %y : i1000 to i4096
    %sum = arith.addi %x, %long : i4096
    %float = arith.sitofp %y : i1000 to f64
    tir.store %sum, %a[%i]
    tir.store %float, %floats[%i]
  }
  return
}

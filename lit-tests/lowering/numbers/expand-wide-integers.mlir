// RUN: terrace-opt %s --split-input-file --verify-diagnostics --expand-wide-integers --cse | FileCheck %s

// A slice reads only the limbs that it spans, whether its place is known or not.
// CHECK-LABEL: @slices(%a: !tir.buffer<[n, 64], ui64> {tir.limbs_of = ui4096}
// CHECK-NOT:   tir.{{for|load}}
// CHECK:       tir.load %a[3, 15]
// CHECK-NEXT:  tir.load %a[3, 16]
// CHECK-NOT:   tir.for
// CHECK-COUNT-2: tir.load %a[3,
// CHECK-NOT:   tir.{{for|load}}
// CHECK:       return
func.func @slices(%a: !tir.buffer<[n], ui4096>, %at: i32) -> (i32, i32) {
  %x = tir.load %a[3]
  %start = arith.constant 1000 : i4096
  %known = arith.shrui %x, %start : i4096
  %first = arith.trunci %known : i4096 to i32
  %amount = arith.extui %at : i32 to i4096
  %unknown = arith.shrui %x, %amount : i4096
  %second = arith.trunci %unknown : i4096 to i32
  return %first, %second : i32, i32
}

// A long product is two loops around one product of limbs, which is five of halves.
// CHECK-LABEL: @long(
// CHECK-SAME:    %result: !tir.buffer<[64], ui64>
// CHECK-COUNT-5: arith.muli
// CHECK-NOT:   arith.muli
// CHECK:       return
func.func @long(%x: i4096, %y: i4096) -> i4096 {
  %product = arith.muli %x, %y : i4096
  return %product : i4096
}

// CHECK-LABEL: @short(
// CHECK-NOT:   tir.{{for|alloc}}
// CHECK:       return
func.func @short(%x: i512, %y: i512) -> i512 {
  %sum = arith.addi %x, %y : i512
  %product = arith.muli %sum, %y : i512
  return %product : i512
}

// Threads get the host's limbs as values, and keep arrays of their own.
// CHECK-LABEL: @threads(
// CHECK:       %[[HOST:.*]] = tir.alloc : !tir.buffer<[10], ui64, scope = local>
// CHECK:       simt.launch
// CHECK-NOT:   %[[HOST]][
// CHECK:       simt.shuffle_xor {{.*}} : i64
// CHECK-NOT:   %[[HOST]][
// CHECK:       return
func.func @threads(%x: i600, %out: !tir.buffer<[32], i600>) {
  %twice = arith.addi %x, %x : i600
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 32, %ty : 1, %tz : 1] {
    %own = tir.load %out[%tx]
    %sum = arith.addi %own, %twice : i600
    %other = simt.shuffle_xor %sum, 1 : i600
    tir.store %other, %out[%tx]
  }
  return
}

// -----

// expected-error @+1 {{expected the results of the public function @mixed as buffers: run `te-to-tir` first}}
func.func @mixed(%x: i65, %y: i1) -> (i65, i1) {
  return %x, %y : i65, i1
}

// -----

func.func @unknown(%x: i65) {
  // expected-error @+1 {{cannot compile `builtin.unrealized_conversion_cast` on integers of more than 64 bits}}
  %y = builtin.unrealized_conversion_cast %x : i65 to f32
  return
}

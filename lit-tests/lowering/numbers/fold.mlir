// RUN: terrace-opt %s --canonicalize | FileCheck %s

!q = !hls.fixed<8, 4>
!pair = !hls.record<low: i4, high: !q>

// CHECK-LABEL: @constants
// CHECK-DAG: hls.constant -0.4375 : !hls.fixed<8, 4>
// CHECK-DAG: hls.constant 771 : !hls.record
// CHECK-DAG: arith.constant dense<[1, 0]> : vector<2xi8>
// CHECK-NOT: hls.div
func.func @constants() -> (!q, !pair, vector<2xi8>) {
  %x = hls.constant -1.3 : !q
  %three = hls.constant 3 : !q
  %third = hls.div %x, %three : !q
  %low = arith.constant 3 : i4
  %pair = hls.pack %low, %three : !pair
  %v = arith.constant dense<[16, 3]> : vector<2xi8>
  %lows, %highs = arith.mului_extended %v, %v : vector<2xi8>
  return %third, %pair, %highs : !q, !pair, vector<2xi8>
}

// CHECK-LABEL: @identities
// CHECK-NEXT: return %x, %x, %word, %pair
func.func @identities(%x: !q, %word: i12, %pair: !pair) -> (!q, !q, i12, !pair) {
  %zero = hls.constant 0 : !q
  %one = hls.constant 1 : !hls.ufixed<1, 0>
  %sum = hls.add %zero, %x : !q
  %product = hls.mul %sum, %one : !q
  %same = hls.cast %product : !q to !q
  %changed = hls.set_field %x, %pair "high"
  %field = hls.field %changed "high"
  %reversed = hls.reverse %word : i12
  %restored = hls.reverse %reversed : i12
  %record = hls.bitcast %restored : i12 to !pair
  %bits = hls.bitcast %record : !pair to i12
  %low, %high = hls.unpack %pair
  %repacked = hls.pack %low, %high : !pair
  return %same, %field, %bits, %repacked : !q, !q, i12, !pair
}

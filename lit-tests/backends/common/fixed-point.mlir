// DEFINE: %{run} = %every-target %s --entry

!q = !hls.fixed<8, 4>
!clipped = !hls.fixed<8, 4, overflow = saturate>

// An integer is widened before it is shifted.
// RUN: %{run} from_integer --input 100 | FileCheck %s --check-prefix INTEGER
// INTEGER: = 25600
func.func @from_integer(%x: i8) -> !hls.fixed<16, 8> {
  %y = hls.cast %x : i8 to !hls.fixed<16, 8>
  return %y : !hls.fixed<16, 8>
}

// RUN: %{run} from_float --input '[-1.3, 9]' | FileCheck %s --check-prefix FLOAT
// FLOAT:      f32[2] = [-1.3125, -7]
// FLOAT-NEXT: f32[2] = [-1.3125, 7.9375]
func.func @from_float(%x: !te.tensor<[n], f32>) -> (!te.tensor<[n], f32>, !te.tensor<[n], f32>) {
  %y, %z = te.compute "y" [%i : n] : f32, f32 {
    %a = te.read %x[%i]
    %wrapped = hls.cast %a : f32 to !q
    %saturated = hls.cast %a : f32 to !clipped
    %first = hls.cast %wrapped : !q to f32
    %second = hls.cast %saturated : !clipped to f32
    te.yield %first, %second
  }
  return %y, %z : !te.tensor<[n], f32>, !te.tensor<[n], f32>
}

// A scalar crosses as its raw integer too.
// RUN: %{run} scalars --input 255 --input -128 | FileCheck %s --check-prefix SCALARS
// SCALARS: = 127
func.func @scalars(%x: !hls.ufixed<8, 4>, %y: !q) -> !hls.ufixed<9, 4> {
  %sum = hls.add %x, %y : !hls.ufixed<9, 4>
  return %sum : !hls.ufixed<9, 4>
}

// RUN: %{run} extremes --dim n=301
// RUN: %{run} extremes --input '[200, 3, 100]' | FileCheck %s --check-prefix EXTREMES
// EXTREMES:      = 3
// EXTREMES-NEXT: = 200
func.func @extremes(%x: !te.tensor<[n], !hls.ufixed<8, 4>>)
    -> (!te.tensor<[], !hls.ufixed<8, 4>>, !te.tensor<[], !hls.ufixed<8, 4>>) {
  %least = te.compute "least" [] min [%k : n] : !hls.ufixed<8, 4> {
    %a = te.read %x[%k]
    te.yield %a
  }
  %most = te.compute "most" [] max [%k : n] : !hls.ufixed<8, 4> {
    %a = te.read %x[%k]
    te.yield %a
  }
  return %least, %most : !te.tensor<[], !hls.ufixed<8, 4>>, !te.tensor<[], !hls.ufixed<8, 4>>
}

// A product of matrices gets the schedule of any other, with packing and vectors.
// RUN: %{run} matmul --dim m=19,k=33,n=37
// RUN: terrace-opt %s --target llvm:x86-64-v3 --apply-schedule=auto --lower | FileCheck %s --check-prefix TILED
// TILED-LABEL: func.func @matmul
// TILED:       b_packed
// TILED:       arith.muli {{.*}} : vector<{{[0-9]+}}xi32>
func.func @matmul(%a: !te.tensor<[m, k], !hls.fixed<16, 8>>, %b: !te.tensor<[k, n], !hls.fixed<16, 12>>)
    -> !te.tensor<[m, n], !hls.fixed<32, 16>> {
  %c = te.compute "product" [%i : m, %j : n] sum [%k : k] : !hls.fixed<32, 16> {
    %left = te.read %a[%i, %k]
    %right = te.read %b[%k, %j]
    %term = hls.mul %left, %right : !hls.fixed<32, 16>
    te.yield %term
  }
  return %c : !te.tensor<[m, n], !hls.fixed<32, 16>>
}

!bus = !hls.record<lanes: f32[16]>
!header = !hls.record<last: i1, size: ui7, gain: !q>

// The word holds 1.0 and 2.0, and then zeros. The header is last, of size 2, with a gain of 1.5.
// RUN: %{run} bus --input '[0x400000003f800000]' --input 0x1805 | FileCheck %s --check-prefix BUS
// BUS:      f32[1, 16] = [ [1.5, 3, 0, 0,
// BUS-NEXT: f32[1] = [3]
// BUS-NEXT: = 6148
func.func @bus(%words: !te.tensor<[n], !bus>, %header: !header)
    -> (!te.tensor<[n, 16], f32>, !te.tensor<[n], f32>, !header) {
  %last, %size, %gain = hls.unpack %header
  %factor = hls.cast %gain : !q to f32
  %scaled = te.compute "scaled" [%i : n, %lane : 16] : f32 {
    %word = te.read %words[%i]
    %x = hls.field %word "lanes"[%lane]
    %y = arith.mulf %x, %factor : f32
    te.yield %y
  }
  %peaks = te.compute "peaks" [%i : n] : f32 {
    %word = te.read %words[%i]
    %lanes = hls.bitcast %word : !bus to vector<16xf32>
    %squares = arith.mulf %lanes, %lanes : vector<16xf32>
    %again = hls.bitcast %squares : vector<16xf32> to i512
    %first = hls.slice %again[0] : f32
    %second = hls.slice %again[32] : f32
    %difference = arith.subf %second, %first : f32
    te.yield %difference
  }
  %false = arith.constant false
  %next = hls.pack %false, %size, %gain : !header
  return %scaled, %peaks, %next : !te.tensor<[n, 16], f32>, !te.tensor<[n], f32>, !header
}

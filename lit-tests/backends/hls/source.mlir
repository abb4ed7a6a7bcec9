// RUN: terrace-compile %s --target hls --schedule none | FileCheck %s --implicit-check-not=AP_INT_MAX_W
// RUN: terrace-compile %examples/systolic_matmul.mlir --target hls | FileCheck %s --check-prefix GRID

// CHECK:      void scale(const ap_fixed<16, 4> *x, ap_ufixed<8, 0> gain,
// CHECK-SAME:   ap_fixed<12, 4, AP_RND, AP_SAT> *y, int64_t n) {
// CHECK-NEXT: #pragma HLS INTERFACE mode=m_axi port=x offset=slave bundle=gmem0
// CHECK-NEXT: #pragma HLS INTERFACE mode=s_axilite port=gain
// CHECK-NEXT: #pragma HLS INTERFACE mode=axis port=y
// CHECK-NEXT: #pragma HLS INTERFACE mode=s_axilite port=n
// CHECK-NEXT: #pragma HLS INTERFACE mode=s_axilite port=return
// CHECK-NEXT:   i_loop: for (int64_t i = 0; i < n; i++) {
// CHECK-NEXT: #pragma HLS PIPELINE II=2
// CHECK-NEXT: #pragma HLS UNROLL factor=4
// CHECK-NEXT:     y[i] = x[i] * gain;
!out = !hls.fixed<12, 8, rounding = round, overflow = saturate>
func.func @scale(%x: !tir.buffer<[n], !hls.fixed<16, 12>> {hls.port = #hls.port<m_axi, bundle = "gmem0">},
                 %gain: !hls.ufixed<8, 8>, %y: !tir.buffer<[n], !out> {hls.port = #hls.port<axis>}) {
  tir.for %i : n pipeline 2 unroll 4 {
    %a = tir.load %x[%i]
    %b = hls.mul %a, %gain : !out
    tir.store %b, %y[%i]
  }
  return
}

// CHECK:      void fields(const ap_uint<26> x[4][8], ap_int<5> y[8][4]) {
// CHECK-NEXT: #pragma HLS INTERFACE mode=ap_memory port=x storage_type=ram_2p
// CHECK-NEXT: #pragma HLS INTERFACE mode=m_axi port=y offset=slave bundle=gmem_y
// CHECK:        ap_int<5> held[4][8];
// CHECK-NEXT: #pragma HLS ARRAY_PARTITION variable=held type=cyclic factor=2 dim=2
// CHECK-NEXT: #pragma HLS BIND_STORAGE variable=held type=ram_t2p impl=uram
// CHECK:      #pragma HLS UNROLL
// CHECK-NEXT:   held[i][j] = {{.*}}x[i][j].range(11, 7)
// CHECK:        i_loop_1: for
func.func @fields(%x: !tir.buffer<[4, 8], ui26>, %y: !tir.buffer<[8, 4], i5>) {
  %held = tir.alloc : !tir.buffer<[4, 8], i5>
  hls.memory %x ram_2p
  hls.partition %held cyclic 2 axis 1
  hls.memory %held ram_t2p in uram
  tir.for %i : 4 {
    tir.for unroll %j : 8 {
      %word = tir.load %x[%i, %j]
      %part = hls.slice %word[7] : i5
      tir.store %part, %held[%i, %j]
    }
  }
  tir.for %i : 32 {
    %part = tir.load %held[%i mod 4, %i floordiv 4]
    tir.store %part, %y[%i floordiv 4, %i mod 4]
  }
  return
}

// The vendor's own comparison would take -1 for a large unsigned number.
// CHECK: void above(
// CHECK: ap_fixed<33, 17>(x) > y
func.func @above(%x: !hls.ufixed<32, 16>, %y: !hls.fixed<20, 16>) -> i1 {
  %is_above = hls.cmp gt, %x, %y
  return %is_above : i1
}

// GRID:      static void pe_stage(hls::stream<int8_t> &west, hls::stream<int8_t> &east,
// GRID:      static void systolic_matmul_dataflow(
// GRID:      #pragma HLS DATAFLOW
// GRID-NEXT:   hls::stream<int8_t> across[4][5];
// GRID-NEXT: #pragma HLS STREAM variable=across depth=4
// GRID:      #endif
// GRID-NEXT:   TERRACE_STAGE(feed_a_stage)(a, across, k, m, n);
// GRID:      #pragma HLS UNROLL
// GRID:      #pragma HLS UNROLL
// GRID-NEXT:   TERRACE_STAGE(pe_stage)(across[i][j], across[i][j + 1],

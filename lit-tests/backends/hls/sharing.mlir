// RUN: terrace-compile %s --target hls --schedule none 2>&1 >/dev/null | FileCheck %s --implicit-check-not=warning

// Each stage gets its own copy of a constant, and one bundle may be read by one stage and written by another.
func.func @shared(%bias: !tir.buffer<[2], i32>,
                  %a: !tir.buffer<[1], i32> {hls.port = #hls.port<m_axi, bundle = "gmem">},
                  %b: !tir.buffer<[1], i32> {hls.port = #hls.port<m_axi, bundle = "gmem">},
                  %c: !tir.buffer<[2], i32> {hls.port = #hls.port<m_axi, bundle = "gmem">},
                  %d: !tir.buffer<[2], i32>, %e: !tir.buffer<[4], index>) {
  %table = tir.constant dense<[3, 5]> : tensor<2xi32>
  hls.dataflow {
    hls.stage "left" {
      tir.for %i : 2 {
        %x = tir.load %a[0]
        %y = tir.load %bias[%i]
        %z = tir.load %table[%i]
        %xy = arith.addi %x, %y : i32
        %xyz = arith.addi %xy, %z : i32
        tir.store %xyz, %d[%i]
      }
    }
    // CHECK-DAG: warning: synthesis lets only one stage read the bundle "gmem", but both "left" and "right" do; give each port a bundle of its own
    // CHECK-DAG: warning: synthesis lets only one stage read %bias, but both "left" and "right" do; let one stage do it for all, through streams
    hls.stage "right" {
      tir.for %i : 2 {
        %x = tir.load %b[0]
        %y = tir.load %bias[%i]
        %z = tir.load %table[%i]
        %xy = arith.addi %x, %y : i32
        %xyz = arith.addi %xy, %z : i32
        tir.store %xyz, %c[%i]
      }
    }
    // CHECK-DAG: warning: synthesis lets only one stage write %e, but all the members of "grid" do
    hls.stage "grid" [%i : 4] {
      tir.store %i, %e[%i]
    }
  }
  return
}

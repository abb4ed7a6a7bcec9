// RUN: %round-trip %s | FileCheck %s
// RUN: terrace-opt %s --canonicalize --cse --hoist-invariants --simplify-indices --compact-buffers --share-storage \
// RUN:   | FileCheck %s
// RUN: terrace-opt %s --drop-hardware --lower-dataflow --symbol-dce > %t.mlir
// RUN: %round-trip %t.mlir | FileCheck %s --check-prefix LOW --implicit-check-not '{{hls\.[^p]|hls\.pick|pipeline}}'

// CHECK: func.func private @copy(%from: !hls.stream<ui8>, %to: !hls.stream<ui8>)
func.func private @copy(%from: !hls.stream<ui8>, %to: !hls.stream<ui8>) {
  // CHECK-NEXT: %item = hls.read %from
  // CHECK-NEXT: hls.write %item, %to
  %item = hls.read %from
  hls.write %item, %to
  return
}

// CHECK: @design(%x: {{.*}} {hls.port = #hls.port<m_axi, bundle = "gmem0">}, %y: {{.*}} {hls.port = #hls.port<axis>})
// LOW: func.func private @design_stages(%state: !tir.buffer<[8], index>
// LOW: rt.wait %state for room of
// LOW: rt.wait %state for item of
// LOW: rt.wait %state for end of %task{{.*}} sharing %held
// LOW: rt.tasks @design_stages(%state, {{.*}}) plan "5 3\0A\22first\22\0A\22middle\22[0]
func.func @design(%x: !tir.buffer<[8], ui8> {hls.port = #hls.port<m_axi, bundle = "gmem0">},
                  %y: !tir.buffer<[8], ui8> {hls.port = #hls.port<axis>}) {
  // CHECK-NEXT: hls.dataflow {
  hls.dataflow {
    // CHECK-NEXT: %links = hls.stream depth 3 : !hls.stream<ui8, shape = [3]>
    %links = hls.stream depth 3 : !hls.stream<ui8, shape = [3]>
    // CHECK-NEXT: %held = tir.alloc : !tir.buffer<[1, 4], ui8>
    // CHECK-NEXT: hls.partition %held complete axis 0
    // CHECK-NEXT: hls.partition %held cyclic 2 axis 1
    // CHECK-NEXT: hls.memory %held ram_2p in uram
    %held = tir.alloc : !tir.buffer<[1, 4], ui8>
    hls.partition %held complete axis 0
    hls.partition %held cyclic 2 axis 1
    hls.memory %held ram_2p in uram
    // CHECK-NEXT: hls.stage "first" {
    hls.stage "first" {
      // CHECK-NEXT: tir.for %once : 1 pipeline 8 {
      // CHECK-NEXT: tir.for %i : 8 pipeline 1 unroll 2 {
      tir.for %once : 1 pipeline 8 {
        tir.for %i : 8 pipeline 1 unroll 2 {
          %item = tir.load %x[%i]
          // CHECK: hls.write %item, %links[0]
          hls.write %item, %links[0]
        }
      }
    }
    // CHECK: hls.stage "middle" [%at : 2] {
    hls.stage "middle" [%at : 2] {
      // CHECK-NEXT: %from = hls.pick %links[%at]
      %from = hls.pick %links[%at]
      %to = hls.pick %links[%at + 1]
      tir.for %i : 8 {
        // CHECK: hls.ip "blocks::copy" from "copy.cpp"(%from, out %to) model @copy
        hls.ip "blocks::copy" from "copy.cpp"(%from, out %to) model @copy
      }
    }
    hls.stage "gather" {
      tir.for %i : 4 unroll 4 {
        // Equal reads are different items, and one that is unused still leaves the stream.
        // CHECK: %unused = hls.read %links[2]
        // CHECK-NEXT: %item = hls.read %links[2]
        %unused = hls.read %links[2]
        %item = hls.read %links[2]
        tir.store %item, %held[0, %i]
      }
    }
    hls.stage "last" {
      tir.for %i : 8 {
        %item = tir.load %held[0, %i floordiv 2]
        tir.store %item, %y[%i]
      }
    }
  }
  return
}

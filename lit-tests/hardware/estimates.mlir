// RUN: terrace-compile %s --target hls --schedule none --report 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix WARN --implicit-check-not=warning < %t
// RUN: terrace-opt %s --target hls --lower 2>&1 > %t | FileCheck %s --check-prefix WARN
// RUN: terrace-opt %s --target llvm --lower 2>&1 > %t | count 0
// RUN: not terrace-compile %s --report 2>&1 | FileCheck %s --check-prefix USAGE
// USAGE: expected --target hls with --report, found llvm

// An addition of floats takes four cycles, which a distance of two halves.
// CHECK-LABEL: estimates for @recurrences
// CHECK:      %i n 1 4 {{.*}} each iteration waits for what the one before writes to %sum
// CHECK-NEXT: %j 62 - 3 {{.*}} the one 2 before writes to %t
// CHECK-NEXT: %k n - 1
// CHECK: on-chip memory bits: 2048
func.func @recurrences(%x: !tir.buffer<[n], f32>, %sum: !tir.buffer<[], f32>, %count: !tir.buffer<[], i32>) {
  // WARN: warning: %i asks for an interval of 1, but the estimate is 4: each iteration waits
  // WARN-NEXT: estimates.mlir:[[@LINE+1]]:
  tir.for %i : n pipeline 1 {
    %a = tir.load %x[%i]
    %old = tir.load %sum[]
    %new = arith.addf %old, %a : f32
    tir.store %new, %sum[]
  }
  %t = tir.alloc overread : !tir.buffer<[64], f32>
  tir.for %j : 2 to 64 {
    %a = tir.load %t[%j - 2]
    %b = arith.addf %a, %a : f32
    tir.store %b, %t[%j]
  }
  tir.for %k : n {
    %old = tir.load %count[]
    %new = arith.addi %old, %old : i32
    tir.store %new, %count[]
  }
  return
}

// CHECK-LABEL: estimates for @ports
// CHECK:      %i 60 - 4 {{.*}} 4 reads of %single share one `ram_1p` memory
// CHECK-NEXT: %k 4 - 1
// CHECK-NEXT: %j 60 1 1
// CHECK-NEXT: %l 4 - unrolled
// CHECK-NEXT: %m 64 - 2 {{.*}} 2 reads of %a and %b share an AXI master
func.func @ports(%single: !tir.buffer<[64], i32>, %banked: !tir.buffer<[64], i32>, %y: !tir.buffer<[64], i32>,
                 %a: !tir.buffer<[64], i32> {hls.port = #hls.port<m_axi, bundle = "both">},
                 %b: !tir.buffer<[64], i32> {hls.port = #hls.port<m_axi, bundle = "both">}) {
  hls.memory %single ram_1p
  hls.memory %banked ram_1p
  hls.partition %banked cyclic 4
  tir.for %i : 60 {
    tir.for %k : 4 {
      %v = tir.load %single[%i + %k]
      tir.store %v, %y[%i]
    }
  }
  tir.for %j : 60 pipeline 1 {
    tir.for %l : 4 {
      %v = tir.load %banked[%j + %l]
      tir.store %v, %y[%j]
    }
  }
  tir.for %m : 64 {
    %v = tir.load %a[%m]
    %w = tir.load %b[%m]
    %sum = arith.addi %v, %w : i32
    tir.store %sum, %y[%m]
  }
  return
}

// The stages overlap, so the slower one decides.
// CHECK-LABEL: estimates for @stages
// CHECK: %j n 1 2 {{.*}} 2 reads of %s share a stream
// CHECK: cycles: {{n \* 2|2 \* n}} + {{[0-9]+$}}
// CHECK: on-chip memory bits: 128
func.func @stages(%x: !tir.buffer<[2 * n], i32>, %y: !tir.buffer<[n], i32>) {
  hls.dataflow {
    %s = hls.stream depth 4 : !hls.stream<i32>
    hls.stage "load" {
      tir.for %i : 2 * n pipeline 1 {
        %v = tir.load %x[%i]
        hls.write %v, %s
      }
    }
    hls.stage "add" {
      // WARN: warning: %j asks for an interval of 1, but the estimate is 2: 2 reads of %s share a stream
      tir.for %j : n pipeline 1 {
        %v = hls.read %s
        %w = hls.read %s
        %sum = arith.addi %v, %w : i32
        tir.store %sum, %y[%j]
      }
    }
  }
  return
}

// Streams have one writer, one reader, matching counts and order, and enough depth.
// RUN: split-file --leading-lines %s %t
// RUN: %every-target %t/popcount.mlir --input '[255,5]' | FileCheck %s --check-prefix POPCOUNT
// RUN: not terrace-run %t/popcount.mlir --input '[255,5]' --schedule deeper 2>&1 | FileCheck %s --check-prefix ONCE

// RUN: sed 's/DEPTH/4/' %t/depth.mlir > %t/deep.mlir && %every-target %t/deep.mlir | FileCheck %s --check-prefix ENOUGH
// RUN: sed 's/DEPTH/3/' %t/depth.mlir > %t/short.mlir
// RUN: %S/same-failure.sh %t/short.mlir | FileCheck %s --check-prefix CYCLE
// RUN: terrace-run %t/short.mlir --stream-depths | FileCheck %s --check-prefix NEEDED

// RUN: %every-target %t/buffered.mlir --input '[[0,1,2],[3,4,5]]' | FileCheck %s --check-prefix COLUMNS
// RUN: not terrace-opt %t/port.mlir 2>&1 | FileCheck %s --check-prefix ORDER

// RUN: %every-target %t/duplicated.mlir --input '[1,2,3]' | FileCheck %s --check-prefix BOTH
// RUN: not terrace-opt %t/two-readers.mlir 2>&1 | FileCheck %s --check-prefix READERS

//--- popcount.mlir
// POPCOUNT: [8, 2]
func.func @popcount(%x: !tir.buffer<[2], ui8>, %counts: !tir.buffer<[2], i8>) {
  hls.dataflow {
    %bytes = hls.stream depth 1 : !hls.stream<ui8>
    hls.stage "send" {
      tir.for %i : 2 {
        %byte = tir.load %x[%i]
        hls.write %byte, %bytes
      }
    }
    hls.stage "count" {
      %zero = arith.constant 0 : i8
      %one = arith.constant 1 : i8
      %held = tir.alloc : !tir.buffer<[2], ui8>
      tir.for %i : 2 {
        tir.block "receive" [] ordered [%vi = %i] {
          %byte = hls.read %bytes
          tir.store %byte, %held[%vi]
        }
      }
      tir.for %i : 2 {
        tir.for %b : 8 {
          tir.block "bits" [%vi = %i] reduce [%vb = %b] {
            tir.init { tir.store %zero, %counts[%vi] }
            %byte = tir.load %held[%vi]
            %shift = arith.index_cast %vb : index to i8
            %shifted = arith.shrui %byte, %shift : i8
            %bit = arith.andi %shifted, %one : i8
            %before = tir.load %counts[%vi]
            %after = arith.addi %before, %bit : i8
            tir.store %after, %counts[%vi]
          }
        }
      }
    }
  }
  return
}

sched.sequence @unrolled for @popcount {
  %bits = sched.block "bits"
  %i, %b = sched.loops %bits
  sched.unroll %b
}

// Under the loop over bits, the read would happen sixteen times.
sched.sequence @deeper for @popcount {
  %receive = sched.block "receive"
  %bits = sched.block "bits"
  %i, %b = sched.loops %bits
  // ONCE: error: cannot give "receive" new loops
  // ONCE-NEXT: popcount.mlir:[[@LINE+1]]:
  sched.compute_at %receive, %b
}

//--- depth.mlir
// ENOUGH: 106
// NEEDED:      %s needs depth 4, and has 3
// NEEDED-NEXT: %t needs depth 1, and has 2
func.func @late(%total: !tir.buffer<[], index>) {
  // CYCLE: error: deadlock: these stages wait in a cycle
  // CYCLE-NEXT: short.mlir:[[@LINE+1]]:
  hls.dataflow {
    %s = hls.stream depth DEPTH : !hls.stream<index>
    %t = hls.stream : !hls.stream<index>
    hls.stage "producer" {
      // CYCLE: [[@LINE+2]] │
      // CYCLE-NEXT: --- "producer" waits for "consumer" to read %s, which is full at depth 3
      tir.for %i : 4 { hls.write %i, %s }
      %last = arith.constant 100 : index
      hls.write %last, %t
    }
    hls.stage "consumer" {
      // CYCLE: [[@LINE+2]] │
      // CYCLE-NEXT: --- "consumer" waits for "producer" to write %t, which is empty
      %first = hls.read %t
      tir.store %first, %total[]
      tir.for %i : 4 {
        %item = hls.read %s
        %before = tir.load %total[]
        %after = arith.addi %before, %item : index
        tir.store %after, %total[]
      }
    }
  }
  return
}

//--- buffered.mlir
// COLUMNS: [0, 3, 1, 4, 2, 5]
func.func @columns(%x: !tir.buffer<[2, 3], i32>, %y: !tir.buffer<[6], i32>) {
  hls.dataflow {
    %rows = hls.stream : !hls.stream<i32>
    %held = tir.alloc : !tir.buffer<[2, 3], i32>
    hls.stage "by_rows" {
      tir.for %i : 6 {
        %item = tir.load %x[%i floordiv 3, %i mod 3]
        hls.write %item, %rows
      }
    }
    hls.stage "hold" {
      tir.for %i : 6 {
        %item = hls.read %rows
        tir.store %item, %held[%i floordiv 3, %i mod 3]
      }
    }
    hls.stage "by_columns" {
      tir.for %i : 6 {
        %item = tir.load %held[%i mod 2, %i floordiv 2]
        tir.store %item, %y[%i]
      }
    }
  }
  return
}

//--- port.mlir
func.func @columns(%x: !tir.buffer<[2, 3], i32> {hls.port = #hls.port<axis>}, %y: !tir.buffer<[6], i32>) {
  tir.for %column : 3 {
    tir.for %row : 2 {
      // ORDER: error: expected %x to be accessed in order, as its port is `axis`
      // ORDER-NEXT: port.mlir:[[@LINE+1]]:
      %item = tir.load %x[%row, %column]
      tir.store %item, %y[%column * 2 + %row]
    }
  }
  return
}

//--- duplicated.mlir
// BOTH: [6, 6]
func.func @both(%x: !tir.buffer<[n], i32>, %sums: !tir.buffer<[2], i32>) {
  hls.dataflow {
    %copies = hls.stream : !hls.stream<i32, shape = [2]>
    hls.stage "send" {
      tir.for %i : n {
        %item = tir.load %x[%i]
        tir.for %copy : 2 { hls.write %item, %copies[%copy] }
      }
    }
    hls.stage "sum" [%copy : 2] {
      tir.for %i : n {
        %item = hls.read %copies[%copy]
        %before = tir.load %sums[%copy]
        %after = arith.addi %before, %item : i32
        tir.store %after, %sums[%copy]
      }
    }
  }
  return
}

//--- two-readers.mlir
func.func @both() {
  hls.dataflow {
    %s = hls.stream : !hls.stream<index>
    hls.stage "send" { tir.for %i : 1 to 4 { hls.write %i, %s } }
    hls.stage "left" { tir.for %i : 3 { %item = hls.read %s } }
    // READERS: error: expected one reader for %s, found "left" and "right"
    // READERS-NEXT: two-readers.mlir:[[@LINE+1]]:
    hls.stage "right" { tir.for %i : 3 { %item = hls.read %s } }
  }
  return
}

// RUN: %every-target %s --entry counted --input '[3,3]' | FileCheck %s --check-prefix COUNTED
// RUN: %S/same-failure.sh %s --entry counted --input '[4,3]' | FileCheck %s --check-prefix LEFT
// RUN: %S/same-failure.sh %s --entry counted --input '[3,4]' | FileCheck %s --check-prefix STARVED
// RUN: env TARGETS=llvm %S/same-failure.sh %s --entry counted --input '[9,3]' | FileCheck %s --check-prefix STUCK
// RUN: %every-target %s --entry routed --input '[1,0,1]' | FileCheck %s --check-prefix ROUTED
// RUN: env TARGETS=llvm %S/same-failure.sh %s --entry routed --input '[1,2]' | FileCheck %s --check-prefix STRAY
// RUN: %every-target %s --entry nested --input '[1,2,3,4,5,6,7]' | FileCheck %s --check-prefix NESTED
// RUN: env TARGETS=llvm %S/same-failure.sh %s --entry ordered --dim n=3 | FileCheck %s --check-prefix ORDERED
// RUN: terrace-run %s --entry ordered --dim n=40 --stream-depths --json | FileCheck %s --check-prefix DEPTH
// RUN: not terrace-run %s --entry failing --input '[1,1,1,0,1,1,1,1]' 2>&1 | FileCheck %s --check-prefix FAILING
// RUN: not terrace-run %s --entry unmodelled --target interp 2>&1 | FileCheck %s --check-prefix IP -DTARGET=interp
// RUN: not terrace-run %s --entry unmodelled --target llvm 2>&1 | FileCheck %s --check-prefix IP -DTARGET=llvm

// The counts come from data, so only a run can find that they differ.
// COUNTED: 2
func.func @counted(%counts: !tir.buffer<[2], index>, %last: !tir.buffer<[], index>) {
  hls.dataflow {
    // LEFT: error: expected %s to be empty when its stages end, found 4 written and 3 read
    // LEFT-NEXT: mlir:[[@LINE+1]]:
    %s = hls.stream : !hls.stream<index>
    hls.stage "send" {
      %count = tir.load %counts[0]
      // STUCK: error: "send" waits for room in %s, but "take" has ended after reading 3
      // STUCK-NEXT: mlir:[[@LINE+1]]:
      tir.for %i : %count { hls.write %i, %s }
    }
    hls.stage "take" {
      %count = tir.load %counts[1]
      tir.for %i : %count {
        // STARVED: error: "take" waits for an item of %s, but "send" has ended after writing 3
        // STARVED-NEXT: mlir:[[@LINE+1]]:
        %item = hls.read %s
        tir.store %item, %last[]
      }
    }
  }
  return
}

// ROUTED: [0, 1, 2]
func.func @routed(%ways: !tir.buffer<[n], index>, %y: !tir.buffer<[n], index>) {
  hls.dataflow {
    %s = hls.stream : !hls.stream<index, shape = [2]>
    hls.stage "split" {
      tir.for %i : n {
        %way = tir.load %ways[%i]
        // STRAY: error: index out of range: found 2, but axis 0 of %s has 2 streams
        // STRAY-NEXT: mlir:[[@LINE+1]]:
        hls.write %i, %s[%way]
      }
    }
    hls.stage "merge" {
      tir.for %i : n {
        %way = tir.load %ways[%i]
        %item = hls.read %s[%way]
        tir.store %item, %y[%i]
      }
    }
  }
  return
}

func.func private @double(%from: !hls.stream<f16>, %to: !hls.stream<f16>, %count: index) attributes {no_inline} {
  tir.for %i : %count {
    %x = hls.read %from
    %y = arith.addf %x, %x : f16
    hls.write %y, %to
  }
  return
}

func.func private @quadruple(%from: !hls.stream<f16>, %to: !hls.stream<f16>, %count: index) {
  hls.dataflow {
    %between = hls.stream depth 3 : !hls.stream<f16>
    hls.stage "first" { tir.call @double(%from, %between, %count) }
    hls.stage "second" { hls.ip "twice" from "twice.cpp"(%between, out %to, %count) model @double }
  }
  return
}

// A region within a stage uses the streams around it, and a region may run many times.
// NESTED: [8, 16, 24, 32, 40, 48, 56]
func.func @nested(%x: !tir.buffer<[n], f16>, %y: !tir.buffer<[n], f16>) {
  tir.for %round : 2 {
    hls.dataflow {
      %in = hls.stream depth 1 : !hls.stream<f16>
      %out = hls.stream depth 1 : !hls.stream<f16>
      hls.stage "store" {
        tir.for %i : n {
          %item = hls.read %out
          %before = tir.load %y[%i]
          %after = arith.addf %before, %item : f16
          tir.store %after, %y[%i]
        }
      }
      hls.stage "work" {
        %count = tir.index n
        tir.call @quadruple(%in, %out, %count)
      }
      hls.stage "load" {
        tir.for %i : n {
          %item = tir.load %x[%i]
          hls.write %item, %in
        }
      }
    }
  }
  return
}

// "late" starts only once "early" has ended, so the stream between them must hold everything.
// DEPTH: "declared":2,{{.*}}"name":"%s","needed":40
func.func @ordered(%y: !tir.buffer<[n], index>) {
  // ORDERED: error: deadlock: these stages wait in a cycle
  // ORDERED-NEXT: mlir:[[@LINE+1]]:
  hls.dataflow {
    %s = hls.stream : !hls.stream<index>
    %held = tir.alloc : !tir.buffer<[n], index>
    hls.stage "early" {
      tir.for %i : n {
        // ORDERED: [[@LINE+2]] │
        // ORDERED-NEXT: --- "early" waits for "late" to read %s, which is full at depth 2
        hls.write %i, %s
        tir.store %i, %held[%i]
      }
    }
    // ORDERED: [[@LINE+2]] │
    // ORDERED-NEXT: --- "late" waits for "early" to end
    hls.stage "late" {
      tir.for %i : n {
        %item = hls.read %s
        %other = tir.load %held[n - 1 - %item]
        tir.store %other, %y[%i]
      }
    }
  }
  return
}

// A failure in one stage ends the others, which hold temporaries.
func.func @failing(%x: !tir.buffer<[n], i1>) {
  hls.dataflow {
    %s = hls.stream : !hls.stream<i1>
    hls.stage "send" {
      %copy = tir.alloc : !tir.buffer<[n], i1>
      tir.for %i : n {
        %item = tir.load %x[%i]
        tir.store %item, %copy[%i]
      }
      tir.for %i : n {
        %item = tir.load %copy[n - 1 - %i]
        hls.write %item, %s
      }
    }
    hls.stage "check" {
      tir.for %i : n {
        %item = hls.read %s
        // FAILING: error: assertion failed: an item is false
        // FAILING-NEXT: mlir:[[@LINE+1]]:
        tir.assert %item, "an item is false"
      }
    }
  }
  return
}

func.func @unmodelled() -> i32 {
  // IP: error: the [[TARGET]] target cannot run the C++ function "seed" from "seed.cpp"; give it a `model`
  // IP-NEXT: mlir:[[@LINE+1]]:
  %seed = hls.ip "seed" from "seed.cpp"() : i32
  return %seed : i32
}

// Streams carry any element, and stages use wide values from outside.
// RUN: %every-target %s --entry numbers --input 3 | FileCheck %s --check-prefix NUMBERS
// RUN: terrace-opt %s --lower-numbers -o /dev/null
// NUMBERS: f32 = 4.5
func.func @numbers(%wide: i600, %y: !tir.buffer<[], f32>) {
  hls.dataflow {
    %words = hls.stream : !hls.stream<ui600>
    %halves = hls.stream : !hls.stream<!hls.fixed<12, 4>>
    hls.stage "square" {
      %square = arith.muli %wide, %wide : i600
      hls.write %square, %words
    }
    hls.stage "halve" {
      %word = hls.read %words
      %low = arith.trunci %word : i600 to i8
      %half = hls.constant 0.5 : !hls.fixed<12, 4>
      %whole = hls.cast %low : i8 to !hls.fixed<12, 4>
      %product = hls.mul %whole, %half : !hls.fixed<12, 4>
      hls.write %product, %halves
    }
    hls.stage "store" {
      %item = hls.read %halves
      %value = hls.cast %item : !hls.fixed<12, 4> to f32
      tir.store %value, %y[]
    }
  }
  return
}

// The user's C++ is compiled in, from beside the program, and host code calls the top function.
// RUN: split-file %s %t
// RUN: env CXX='g++ -O0' terrace-run %t/program.mlir --target hls --input '[5,-9,2,7]' --check | FileCheck %s
// RUN: terrace-compile %t/program.mlir --target hls | FileCheck %s --check-prefix SOURCE
// CHECK: [5, -4, -2, 5]
// CHECK: check passed

// SOURCE:     #include <ip/sums.cpp>
// SOURCE:     ::dsp::running_sum(
// SOURCE:     void device(
// SOURCE:     #pragma HLS INTERFACE mode=s_axilite port=return
// SOURCE:     #ifdef TERRACE_SIMULATION
// SOURCE:     void host(
// SOURCE-NOT: #pragma
// SOURCE:     terrace_sim::allocate<ap_int<12>>(

//--- ip/sums.cpp
#include <ap_int.h>
#include <hls_stream.h>

namespace dsp {
void running_sum(int64_t count, hls::stream<ap_int<12>> &in, hls::stream<ap_int<12>> &out) {
  ap_int<12> total = 0;
  for (int64_t i = 0; i < count; i++) out << (total += in.read());
}
}

//--- program.mlir
func.func private @model(%count: index, %in: !hls.stream<i12>, %out: !hls.stream<i12>) {
  %zero = arith.constant 0 : i12
  %total = tir.alloc : !tir.buffer<[], i12>
  tir.store %zero, %total[]
  tir.for %i : %count {
    %item = hls.read %in
    %before = tir.load %total[]
    %after = arith.addi %before, %item : i12
    tir.store %after, %total[]
    hls.write %after, %out
  }
  return
}

func.func private @device(%x: !tir.buffer<[n], i12>, %y: !tir.buffer<[n], i12>) attributes {hls.top, no_inline} {
  hls.dataflow {
    %items = hls.stream : !hls.stream<i12>
    %sums = hls.stream depth 1 : !hls.stream<i12>
    hls.stage "load" {
      tir.for %i : n {
        %item = tir.load %x[%i]
        hls.write %item, %items
      }
    }
    hls.stage "sum" {
      %count = tir.index n
      hls.ip "dsp::running_sum" from "ip/sums.cpp"(%count, %items, out %sums) model @model
    }
    hls.stage "store" {
      tir.for %i : n {
        %sum = hls.read %sums
        tir.store %sum, %y[%i]
      }
    }
  }
  return
}

func.func @host(%x: !tir.buffer<[n], i12>, %y: !tir.buffer<[n], i12>) {
  %copy = tir.alloc : !tir.buffer<[n], i12>
  tir.for %i : n {
    %item = tir.load %x[%i]
    tir.store %item, %copy[%i]
  }
  tir.call @device(%copy, %y)
  return
}

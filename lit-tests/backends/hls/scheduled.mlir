// A network that says nothing of hardware, and a schedule that uses the steps for it together.
// RUN: terrace-compile %s --target hls 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: terrace-run %s --schedule design --check
// RUN: terrace-run %s --stream-depths | FileCheck %s --check-prefix DEPTHS
// RUN: not terrace-compile %s --target hls --report --project %t 2>&1 | FileCheck %s --check-prefix BOTH
// DEPTHS: %first_stream needs depth 1, and has 2
// DEPTHS: %positive_stream needs depth 1, and has 4
// BOTH: '--report' cannot be used with '--project

// The test bench expects the results of the requantized program.
// RUN: %if full %{ env CXX='g++ -O0' terrace-run %s --target hls --check %}
// RUN: %if full %{ rm -rf %t && terrace-compile %s --target hls --project %t && cd %t \
// RUN:   && g++ -pthread -Isimulation -isystem %ap-types design.cpp bench.cpp -o bench && ./bench %}

func.func @network(%x: !te.tensor<[18, 18], i8>, %w: !te.tensor<[3, 3], i8>) -> !te.tensor<[7, 7], i32> {
  %blur = te.constant dense<[[1, 2, 1], [2, 4, 2], [1, 2, 1]]> : tensor<3x3xi32>
  %first = te.compute "first" [%y : 16, %z : 16] sum [%r : 3, %c : 3] : i32 {
    %pixel = te.read %x[%y + %r, %z + %c]
    %weight = te.read %w[%r, %c]
    %a = arith.extsi %pixel : i8 to i32
    %b = arith.extsi %weight : i8 to i32
    %term = arith.muli %a, %b : i32
    te.yield %term
  }
  %positive = te.compute "relu" [%y : 16, %z : 16] : i32 {
    %zero = arith.constant 0 : i32
    %a = te.read %first[%y, %z]
    %b = arith.maxsi %a, %zero : i32
    te.yield %b
  }
  %second = te.compute "second" [%y : 14, %z : 14] sum [%r : 3, %c : 3] : i32 {
    %a = te.read %positive[%y + %r, %z + %c]
    %b = te.read %blur[%r, %c]
    %term = arith.muli %a, %b : i32
    te.yield %term
  }
  %pooled = te.compute "pool" [%y : 7, %z : 7] max [%r : 2, %c : 2] : i32 {
    %a = te.read %second[2 * %y + %r, 2 * %z + %c]
    te.yield %a
  }
  return %pooled : !te.tensor<[7, 7], i32>
}

sched.sequence @design for @network target "hls" {
  %first = sched.block "first"
  %relu = sched.block "relu"
  %second = sched.block "second"
  %pool = sched.block "pool"
  sched.requantize %relu, "positive" to !hls.ufixed<12, 0, overflow = saturate>
  %y1, %z1, %r1, %c1 = sched.loops %first
  %y2, %z2, %r2, %c2 = sched.loops %second
  %y3, %z3, %r3, %c3 = sched.loops %pool
  %weights = sched.buffer_at %first, "w"
  %pixels = sched.reuse_at %first, "x" at %y1
  %features = sched.reuse_at %second, "positive" at %y2
  %sum1 = sched.buffer_at %first, "first" at %z1
  %sum2 = sched.buffer_at %second, "second" at %z2
  %best = sched.buffer_at %pool, "pooled" at %z3
  sched.stream %relu, "first"
  sched.stream %relu, "positive" depth 4
  sched.stream %pool, "second" buffered
  sched.pipeline %z1
  sched.pipeline %z2
  sched.pipeline %z3 interval 2
  sched.partition %first, "w_local" complete
  sched.partition %second, "blur" complete
  sched.port %best, "pooled" axis
  sched.widen %pixels, "x" to 512
  sched.widen %best, "pooled" to 128
}

// A stage is named for what it computes, and declares what only it uses. A lane of a word is a range.
// CHECK-LABEL: static void first_stage(
// CHECK:         int8_t x_lines[2][18];
// CHECK-NEXT:  #pragma HLS ARRAY_PARTITION variable=x_lines type=complete dim=1
// CHECK:         x_word[0].range(low + 7, low)
// CHECK-LABEL: static void second_stage(
// CHECK:         static const int32_t blur[3][3]
// CHECK-NEXT:  #pragma HLS ARRAY_PARTITION variable=blur type=complete dim=0
// CHECK-LABEL: static void pool_stage(
// CHECK:         word.range(low + 31, low) =

// An array that passes between stages belongs to the region, where Vitis makes it a channel.
// CHECK:       #pragma HLS DATAFLOW
// CHECK-NEXT:    int32_t second[14][14];
// CHECK-LABEL: void network_device(
// CHECK:       #pragma HLS INTERFACE mode=axis port=pooled_bus
// CHECK:       namespace terrace_host {

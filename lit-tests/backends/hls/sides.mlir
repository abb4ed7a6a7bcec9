// RUN: terrace-compile %s --target hls --schedule none | FileCheck %s
// RUN: %if full %{ env TARGETS=hls CXX='g++ -O0' %every-target %s --entry host --schedule none %}

// Both sides use this function and a template. The vendor's types are global, so a namespace alone
// would leave the host's calls ambiguous.
// CHECK: static R terrace_min(
// CHECK: static void least(
func.func private @least(%a: i100, %b: i100) -> i100 attributes {no_inline} {
  %c = arith.minui %a, %b : i100
  return %c : i100
}

func.func private @device(%a: i100, %b: i100, %out: !tir.buffer<[2], i100>) attributes {hls.top, no_inline} {
  %c = func.call @least(%a, %b) : (i100, i100) -> i100
  tir.store %c, %out[0]
  return
}

// A public function that calls no top function is one itself. Each item leaves its queue, whether
// or not it is chosen.
// CHECK:      void chosen(
// CHECK-NEXT: #pragma HLS INTERFACE mode=axis port=x
// CHECK:        const int32_t item = x[i];
// CHECK-NEXT:   y[i] = is_wanted ? item : 0;
func.func @chosen(%x: !tir.buffer<[8], i32> {hls.port = #hls.port<axis>}, %is_wanted: i1, %y: !tir.buffer<[8], i32>) {
  %zero = arith.constant 0 : i32
  tir.for %i : 8 {
    %item = tir.load %x[%i]
    %kept = arith.select %is_wanted, %item, %zero : i32
    tir.store %kept, %y[%i]
  }
  return
}

// CHECK: namespace terrace_host {
// CHECK: static R terrace_host_min(
// CHECK: static void least_1(
// CHECK: void host(
func.func @host(%a: i100, %b: i100, %out: !tir.buffer<[2], i100>) {
  tir.call @device(%a, %b, %out)
  %c = func.call @least(%b, %a) : (i100, i100) -> i100
  tir.store %c, %out[1]
  return
}

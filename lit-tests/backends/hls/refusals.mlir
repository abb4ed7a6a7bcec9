// RUN: split-file --leading-lines %s %t
// DEFINE: %{compile} = terrace-compile --target hls --schedule none
// RUN: not %{compile} %t/symbolic.mlir 2>&1 | FileCheck %s --check-prefix SYMBOLIC
// RUN: sed 's/\bn\b/400000000/g' %t/symbolic.mlir \
// RUN:   | not %{compile} - 2>&1 | FileCheck %s --check-prefix HUGE
// RUN: not %{compile} %t/recursion.mlir 2>&1 | FileCheck %s --check-prefix RECURSION
// RUN: not %{compile} %t/unroll.mlir 2>&1 | FileCheck %s --check-prefix UNROLL
// RUN: not %{compile} %t/lite.mlir 2>&1 | FileCheck %s --check-prefix LITE
// RUN: not %{compile} %t/missing.mlir 2>&1 | FileCheck %s --check-prefix MISSING
// RUN: not %{compile} %examples/extern_blas.mlir 2>&1 | FileCheck %s --check-prefix EXTERN
// RUN: %{compile} %t/ignored.mlir 2>&1 >/dev/null | FileCheck %s --check-prefix IGNORED
// RUN: %{compile} %t/product.mlir | FileCheck %s --check-prefix PRODUCT
// RUN: not %{compile} %t/product.mlir --emit object -o %t/o 2>&1 | FileCheck %s --check-prefix EMIT
// RUN: not env TERRACE_AP_TYPES=%t terrace-run %t/product.mlir --target hls 2>&1 | FileCheck %s --check-prefix HEADERS
// RUN: not env CXX=%t/absent terrace-run %t/product.mlir --target hls 2>&1 | FileCheck %s --check-prefix COMPILER
// EXTERN: error: the hls target cannot synthesise an external call: call C++ source with `hls.ip`
// EMIT: error: the hls target has only source
// HEADERS: error: expected a folder with ap_int.h and ap_fixed.h in $TERRACE_AP_TYPES
// COMPILER: error: cannot run the C++ compiler {{.*}} set $CXX

//--- symbolic.mlir
func.func @reverse(%x: !tir.buffer<[n], f32>) {
  // HUGE: error: expected at most 1073741824 bytes in the on-chip temporary %copy, found 1600000000
  // SYMBOLIC: error: expected a constant size for the on-chip temporary %copy, found [n]; compute it inside
  // SYMBOLIC-NEXT: symbolic.mlir:[[@LINE+1]]:
  %copy = tir.alloc : !tir.buffer<[n], f32>
  tir.for %i : n {
    %a = tir.load %x[%i]
    tir.store %a, %copy[n - 1 - %i]
  }
  tir.for %i : n {
    %a = tir.load %copy[%i]
    tir.store %a, %x[%i]
  }
  return
}

//--- recursion.mlir
func.func @again(%x: i32) -> i32 {
  // RECURSION: error: the hls target does not compile recursion: @again calls @again
  %y = func.call @again(%x) : (i32) -> i32
  return %y : i32
}

//--- unroll.mlir
func.func @count(%x: !tir.buffer<[n], index>) {
  // UNROLL: error: expected a constant extent for the unroll loop %i
  tir.for unroll %i : n { tir.store %i, %x[%i] }
  return
}

//--- lite.mlir
// LITE: error: expected a constant shape for the `s_axilite` port %x
func.func @registers(%x: !tir.buffer<[n], i32> {hls.port = #hls.port<s_axilite>}) { return }

//--- missing.mlir
func.func @call(%x: i32) {
  // MISSING: error: cannot include "absent.cpp": expected a file at
  hls.ip "f" from "absent.cpp"(%x)
  return
}

//--- ignored.mlir
func.func @ignored(%x: !tir.buffer<[8], index> {hls.port = #hls.port<m_axi>}, %y: !tir.buffer<[n], index>) {
  %table = tir.alloc : !tir.buffer<[2, 4], index>
  %flat = tir.view %table at 0 : !tir.buffer<[8], index>
  // IGNORED: warning: the hls target ignores `hls.partition` on %x: it lies behind an `m_axi` port
  hls.partition %x complete
  // IGNORED: warning: the hls target ignores `hls.partition` on %table: a view of it takes its axes away
  hls.partition %table cyclic 2 axis 1
  // IGNORED: warning: the hls target ignores `hls.partition` on %flat: it is a view
  hls.partition %flat complete
  // IGNORED: warning: the hls target ignores `parallel` on %i: hardware has no threads
  tir.for parallel %i : 8 { tir.store %i, %flat[%i] }
  // IGNORED: warning: synthesis cannot pipeline %i: it must unroll %j, whose extent n is not constant
  tir.for %i : 8 pipeline 1 {
    %a = tir.load %flat[%i]
    tir.for %j : n { tir.store %a, %y[%j] }
  }
  return
}

//--- product.mlir
// No type has more than 1024 bits, but the product does.
// PRODUCT:      #define AP_INT_MAX_W 1200
// PRODUCT-NEXT: #include <ap_fixed.h>
func.func @square(%x: i600) -> i600 {
  %y = arith.muli %x, %x : i600
  return %y : i600
}

// Buffers are copied only where host code and kernels take turns on them.
// DEFINE: %{entry} =
// DEFINE: %{run} = terrace-run %s --target opencl --entry %{entry} --input '[1,2,3]' --bench | FileCheck %s
// RUN: terrace-opt %s --target opencl --lower -o %t.mlir && %round-trip %t.mlir | FileCheck %s

// REDEFINE: %{entry} = chain
// RUN: %{run} --check-prefix CHAIN
// CHAIN: i32[3] = [4, 8, 12]
// CHAIN: kernels {{.+}}, copies {{.+}}; launches 2, temporaries 1, uploads 1, downloads 1

// CHECK-LABEL: func.func private @chain.first(%n: index {te.extent = "n"}, %a: {{.*}}, %t: {{.*}}) attributes {simt.kernel}
// CHECK-LABEL: func.func @chain(
// CHECK-NOT:  tir.alloc
// CHECK:      simt.outdate %a_device
// CHECK-NEXT: simt.upload %a to %a_device
// CHECK-NEXT: %t_device = simt.alloc : !simt.buffer<[n], i32>
// CHECK:      simt.dispatch @chain.first({{.*}}, %a_device, %t_device{{.*}}) blocks [{{.*}}, 1, 1] narrow %is_narrow
// CHECK-NOT:  {{upload|download}}
// CHECK:      simt.dispatch @chain.second(
// CHECK:      simt.download %b from %b_device
func.func @chain(%a: !tir.buffer<[n], i32>, %b: !tir.buffer<[n], i32> {tir.result}) {
  %t = tir.alloc : !tir.buffer<[n], i32>
  simt.launch "first" blocks [%i : n, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %x = tir.load %a[%i]
    %y = arith.addi %x, %x : i32
    tir.store %y, %t[%i]
  }
  simt.launch "second" blocks [%i : n, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %x = tir.load %t[%i]
    %y = arith.addi %x, %x : i32
    tir.store %y, %b[%i]
  }
  return
}

// A loop around a launch copies nothing in between, and passes its variable.
// REDEFINE: %{entry} = repeated
// RUN: %{run} --check-prefix REPEATED
// REPEATED: i32[3] = [11, 12, 13]
// REPEATED: launches 5, temporaries 0, uploads 1, downloads 1
func.func @repeated(%a: !tir.buffer<[n], i32>) {
  tir.for %step : 5 {
    simt.launch "add" blocks [%i : n, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
      %x = tir.load %a[%i]
      %amount = arith.index_cast %step : index to i32
      %y = arith.addi %x, %amount : i32
      tir.store %y, %a[%i]
    }
  }
  return
}

// The host reads after each launch, and writes after one of them, through a callee.
// REDEFINE: %{entry} = turns
// RUN: %{run} --check-prefix TURNS
// TURNS: i32[3] = [200, 105, 106]
// TURNS: launches 3, temporaries 0, uploads 2, downloads 3
func.func @turns(%a: !tir.buffer<[n], i32>) {
  tir.for %step : 3 {
    %first = tir.load %a[0]
    simt.launch "add" blocks [%i : n, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
      %x = tir.load %a[%i]
      %y = arith.addi %x, %first : i32
      tir.store %y, %a[%i]
    }
    tir.if [%step == 1] {
      tir.call @reset(%a) {no_inline}
    }
  }
  return
}

func.func private @reset(%a: !tir.buffer<[n], i32>) {
  %hundred = arith.constant 100 : i32
  tir.store %hundred, %a[0]
  return
}

// A kernel gets constants, views, callees, truths and vectors from the host. What it does not write stays.
// RUN: %oclgrind terrace-run %s --target opencl --entry captures --input '[1,2,3,4,5,6]' --input true \
// RUN:   | FileCheck %s --check-prefix CAPTURES
// CAPTURES: i32[6] = [1, 2, 11, 42, 31, 82]
func.func @captures(%a: !tir.buffer<[6], i32>, %flag: i1) {
  %table = tir.constant dense<[10, 20, 30, 40]> : tensor<4xi32>
  %rest = tir.view %a at 2 : !tir.buffer<[2, 2], i32>
  %start = tir.vload %a[0] : vector<2xi32>
  simt.launch "all" blocks [%bx : 1, %by : 1, %bz : 1] threads [%i : 2, %ty : 1, %tz : 1] {
    %factors = tir.vload %table[2 * %i] : vector<2xi32>
    %y = tir.call @multiply_add(%factors, %start) {no_inline} : vector<2xi32>
    tir.if %flag {
      tir.vstore %y, %rest[%i, 0]
    }
  }
  return
}

func.func private @multiply_add(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> {
  %product = arith.muli %x, %y : vector<2xi32>
  %sum = arith.addi %product, %y : vector<2xi32>
  return %sum : vector<2xi32>
}

// A thread's temporary of symbolic size is a slice of one on the device.
// RUN: %oclgrind terrace-run %s --target opencl --entry reversed --input '[[1,2,3],[4,5,6]]' \
// RUN:   | FileCheck %s --check-prefix REVERSED
// REVERSED: i32[2, 3] = [ [3, 2, 1], [6, 5, 4] ]
func.func @reversed(%a: !tir.buffer<[2, n], i32>) {
  simt.launch "rows" blocks [%bx : 1, %by : 1, %bz : 1] threads [%i : 2, %ty : 1, %tz : 1] {
    %row = tir.alloc : !tir.buffer<[n], i32, scope = local>
    tir.for %j : n {
      %x = tir.load %a[%i, %j]
      tir.store %x, %row[n - 1 - %j]
    }
    tir.for %j : n {
      %x = tir.load %row[%j]
      tir.store %x, %a[%i, %j]
    }
  }
  return
}

// Empty tensors launch and copy nothing.
// RUN: terrace-run %s --target opencl --entry chain --dim n=0 --bench --json | FileCheck %s --check-prefix EMPTY
// EMPTY-DAG: "launches":0
// EMPTY-DAG: "uploads":0
// EMPTY-DAG: "kernel_seconds":0.0

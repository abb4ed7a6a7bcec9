// RUN: terrace-opt %s --te-to-tir | FileCheck %s
// RUN: terrace-opt %s --te-to-tir > %t.once && terrace-opt %t.once --te-to-tir | diff %t.once -
// RUN: terrace-opt %s --te-to-tir --mlir-print-debuginfo | FileCheck %s --check-prefix=LOC
// RUN: %each-step %s --entry matmul --input '[[1,2],[3,4]]' --input '[[5],[6]]' > %t
// RUN: %each-step %s --entry matmul --dim m=2,k=0,n=3 >> %t
// RUN: %each-step %s --entry matmul --dim m=0,k=2,n=3 >> %t
// RUN: %each-step %s --entry half_dot --input '[2048,1,1,1.0009765625,-1]' --input '[1,1,1,1,1]' >> %t
// RUN: %each-step %s --entry half_product --input '[1.0009765625,-1]' --input '[1.0009765625,1.001953125]' >> %t
// RUN: %each-step %s --entry roundings --input 2048 --input 200 >> %t
// RUN: %each-step %s --entry reductions --input '[1,2,3,4]' --input 10 >> %t
// RUN: %each-step %s --entry scalar --input 7 >> %t
// RUN: %each-step %s --entry cumulative --input '[1,2,3,4]' >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t

// CHECK-LABEL: func.func @matmul(%a: !tir.buffer<[m, k], f32>, %b: !tir.buffer<[k, n], f32>, %c: !tir.buffer<[m, n], f32> {tir.result}) {
// CHECK-NEXT:    tir.for %i : m {
// CHECK-NEXT:      tir.for %j : n {
// CHECK-NEXT:        tir.for %p : k {
// CHECK-NEXT:          tir.block "mm" [%vi = %i, %vj = %j] reduce [%vp = %p] {
// CHECK-NEXT:            tir.init {
// CHECK-NEXT:              %[[ZERO:.*]] = arith.constant 0.0
// CHECK-NEXT:              tir.store %[[ZERO]], %c[%vi, %vj]
// CHECK-NEXT:            }
// CHECK-NEXT:            %x = tir.load %a[%vi, %vp]
// CHECK-NEXT:            %y = tir.load %b[%vp, %vj]
// CHECK-NEXT:            %xy = arith.mulf %x, %y : f32
// CHECK-NEXT:            %[[OLD:.*]] = tir.load %c[%vi, %vj]
// CHECK-NEXT:            %[[NEW:.*]] = arith.addf %[[OLD]], %xy : f32
// CHECK-NEXT:            tir.store %[[NEW]], %c[%vi, %vj]
// RESULT:      f32[2, 1] = [ [17], [39] ]
// RESULT-NEXT: f32[2, 3] = [ [0, 0, 0], [0, 0, 0] ]
// RESULT-NEXT: f32[0, 3] = []
func.func @matmul(%a: !te.tensor<[m, k], f32>, %b: !te.tensor<[k, n], f32>) -> !te.tensor<[m, n], f32> {
  %c = te.compute "mm" [%i : m, %j : n] sum [%p : k] : f32 {
    // LOC: tir.load %a[%vi, %vp] loc({{.*}}stages.mlir":[[@LINE+1]]:
    %x = te.read %a[%i, %p]
    %y = te.read %b[%p, %j]
    %xy = arith.mulf %x, %y : f32
    te.yield %xy
  }
  return %c : !te.tensor<[m, n], f32>
}

// A sum of halves is accumulated in f32 and rounded once. In f16, each 1 would be lost beside 2048.
// CHECK-LABEL: func.func @half_dot(
// CHECK-NEXT:    %s_acc = tir.alloc : !tir.buffer<[], f32>
// CHECK:         tir.block "dot" reduce [%vk = %k]
// CHECK:           %[[X:.*]] = arith.extf %x : f16 to f32
// CHECK-NEXT:      %[[Y:.*]] = arith.extf %y : f16 to f32
// CHECK-NEXT:      %xy = arith.mulf %[[X]], %[[Y]] : f32
// CHECK:         tir.block "dot_round" {
// CHECK-NEXT:      tir.load %s_acc[]
// CHECK-NEXT:      %[[ROUNDED:.*]] = arith.truncf
// CHECK-NEXT:      tir.store %[[ROUNDED]], %s[]
// RESULT-NEXT: f16 = 2050
func.func @half_dot(%a: !te.tensor<[n], f16>, %b: !te.tensor<[n], f16>) -> !te.tensor<[], f16> {
  %s = te.compute "dot" [] sum [%k : n] : f16 {
    %x = te.read %a[%k]
    %y = te.read %b[%k]
    %xy = arith.mulf %x, %y : f16
    te.yield %xy
  }
  return %s : !te.tensor<[], f16>
}

// (1 + 2^-10)^2 - (1 + 2^-9) is 2^-20, and would be 0 if the products were rounded. The second
// result starts from a half, and sums what is no product.
// RESULT-NEXT: f16 = {{9.5.*e-0?7|0.00000095[0-9]*|1e-0?6|0.000001$}}
// RESULT-NEXT: f16 = 5.00
func.func @half_product(%a: !te.tensor<[n], f16>, %b: !te.tensor<[n], f16>)
    -> (!te.tensor<[], f16>, !te.tensor<[], f16>) {
  %zero = arith.constant 0.0 : f16
  %three = arith.constant 3.0 : f16
  %s, %t = te.compute "dot" [] sum [%k : n] init(%zero, %three) : f16, f16 {
    %x = te.read %a[%k]
    %y = te.read %b[%k]
    %xy = arith.mulf %x, %y : f16
    te.yield %xy, %y
  }
  return %s, %t : !te.tensor<[], f16>, !te.tensor<[], f16>
}

// Each stage rounds and wraps in its own type. Stages get names of their own, and their constants.
// CHECK-LABEL: func.func @roundings(
// CHECK-NOT:     arith.constant
// CHECK:         tir.block "step" {
// CHECK-NEXT:      %one = arith.constant 1.0
// CHECK:         tir.block "step_2" {
// CHECK-NEXT:      %one = arith.constant 1.0
// CHECK:         tir.block "step_1" {
// RESULT-NEXT: f16 = 2048
// RESULT-NEXT: i32 = 22
func.func @roundings(%x: f16, %byte: i8) -> (!te.tensor<[], f16>, !te.tensor<[], i32>) {
  %one = arith.constant 1.0 : f16
  %t = te.compute "step" [] : f16 {
    %sum = arith.addf %x, %one : f16
    te.yield %sum
  }
  %u = te.compute "step" [] : f16 {
    %before = te.read %t[]
    %sum = arith.addf %before, %one : f16
    te.yield %sum
  }
  %wrapped = te.compute "step_1" [] : ui8 {
    %hundred = arith.constant 100 : i8
    %sum = arith.addi %byte, %hundred : i8
    te.yield %sum
  }
  %half = te.compute "half" [] : i32 {
    %two = arith.constant 2 : i32
    %narrow = te.read %wrapped[]
    %wide = arith.extui %narrow : i8 to i32
    %quotient = arith.divsi %wide, %two : i32
    te.yield %quotient
  }
  return %u, %half : !te.tensor<[], f16>, !te.tensor<[], i32>
}

// RESULT-NEXT: i32 = 20
// RESULT-NEXT: i32 = -10
// RESULT-NEXT: i32 = -1
func.func @reductions(%x: !te.tensor<[n], i32>, %start: i32)
    -> (!te.tensor<[], i32>, !te.tensor<[], i32>, !te.tensor<[], i32>) {
  %zero = arith.constant 0 : i32
  %sum = te.compute "sum" [] sum [%k : n] init(%start) : i32 {
    %a = te.read %x[%k]
    te.yield %a
  }
  %difference = te.compute "difference" [] reduce [%k : n] init(%zero) : i32 {
    %a = te.read %x[%k]
    te.yield %a
  } combine (%so_far, %next) {
    %left = arith.subi %so_far, %next : i32
    te.yield %left
  }
  %greatest = te.compute "greatest" [] max [%k : n] : i32 {
    %a = te.read %x[%k]
    %negated = arith.subi %zero, %a : i32
    te.yield %negated
  }
  return %sum, %difference, %greatest : !te.tensor<[], i32>, !te.tensor<[], i32>, !te.tensor<[], i32>
}

// RESULT-NEXT: i32 = 7
func.func @scalar(%x: !te.tensor<[], i32>) -> !te.tensor<[], i32> {
  %y = te.compute "no_axes" [] sum [] : i32 {
    %a = te.read %x[]
    te.yield %a
  }
  return %y : !te.tensor<[], i32>
}

// CHECK-LABEL: func.func @cumulative(
// CHECK:         tir.block "cumsum" ordered [%vi = %i] {
// CHECK:           %before = tir.load %sums[%vi - 1] if [%vi >= 1] else %zero
// RESULT-NEXT: i32[4] = [1, 3, 6, 10]
func.func @cumulative(%x: !te.tensor<[n], i32>) -> !te.tensor<[n], i32> {
  %zero = arith.constant 0 : i32
  %sums = te.scan "cumsum" [%i : n] as %done : i32 {
    %before = te.read %done[%i - 1] if [%i >= 1] else %zero
    %a = te.read %x[%i]
    %sum = arith.addi %before, %a : i32
    te.yield %sum
  }
  return %sums : !te.tensor<[n], i32>
}

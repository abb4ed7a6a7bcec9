// DEFINE: %{run} = %every-target %s --check --entry

// RUN: %{run} matmul --input '[[1,2],[3,4]]' --input '[[5,6],[7,8]]' | FileCheck %s --check-prefix MATMUL
// MATMUL: result 0: f32[2, 2] = [ [19, 22], [43, 50] ]
// MATMUL: check passed: all 4 elements (4 bit for bit)
func.func @matmul(%a: !te.tensor<[m, k], f32>, %b: !te.tensor<[k, n], f32>) -> !te.tensor<[m, n], f32> {
  %c = te.compute "c" [%i : m, %j : n] sum [%l : k] : f32 {
    %x = te.read %a[%i, %l]
    %y = te.read %b[%l, %j]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[m, n], f32>
}

// RUN: %{run} window --input '[1,2,3,4]' | FileCheck %s --check-prefix WINDOW
// WINDOW: = [3, 6, 9, 7]
func.func @window(%x: !te.tensor<[n], i32>) -> !te.tensor<[n], i32> {
  %zero = arith.constant 0 : i32
  %y = te.compute "y" [%i : n] sum [%k : 3] : i32 {
    %a = te.read %x[%i + %k - 1] if [%i + %k >= 1, %i + %k <= n] else %zero
    te.yield %a
  }
  return %y : !te.tensor<[n], i32>
}

// RUN: %{run} combiners --input '[-5,-3,-9,-4,-7]' --input 10 | FileCheck %s --check-prefix COMBINERS
// COMBINERS: result 0: i32 = -3
// COMBINERS: result 1: i32 = -18
// COMBINERS: result 2: ui32 = 4294967287
// COMBINERS: result 3: i32 = 38
func.func @combiners(%x: !te.tensor<[n], i32>, %start: i32)
    -> (!te.tensor<[], i32>, !te.tensor<[], i32>, !te.tensor<[], ui32>, !te.tensor<[], i32>) {
  %max = te.compute "max" [] max [%k : n] : i32 {
    %a = te.read %x[%k]
    te.yield %a
  }
  %sum = te.compute "sum" [] sum [%k : n] init(%start) : i32 {
    %a = te.read %x[%k]
    te.yield %a
  }
  %umin = te.compute "umin" [] umin [%k : n] : ui32 {
    %a = te.read %x[%k]
    te.yield %a
  }
  %less = te.compute "less" [] reduce [%k : n] init(%start) : i32 {
    %a = te.read %x[%k]
    te.yield %a
  } combine (%so_far, %new) {
    %difference = arith.subi %so_far, %new : i32
    te.yield %difference
  }
  return %max, %sum, %umin, %less : !te.tensor<[], i32>, !te.tensor<[], i32>, !te.tensor<[], ui32>, !te.tensor<[], i32>
}

// A combiner may yield one accumulator in the place of another.
// RUN: %{run} fibonacci --input 10 | FileCheck %s --check-prefix FIBONACCI
// FIBONACCI: result 0: i32 = 89
// FIBONACCI: result 1: i32 = 55
func.func @fibonacci(%steps: index {te.extent = "n"}) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %next, %last = te.compute "pair" [] reduce [%k : n] init(%one, %zero) : i32, i32 {
    te.yield %zero, %zero
  } combine (%a, %b, %unused, %also_unused) {
    %sum = arith.addi %a, %b : i32
    te.yield %sum, %a
  }
  %first = te.read %next[]
  %second = te.read %last[]
  return %first, %second : i32, i32
}

// In f16, 2048 + 1 is 2048, and 45 * 47 = 2115 is 2116.
// RUN: %{run} half_dot --input '[2048,1,1]' --input '[1,1,1]' | FileCheck %s --check-prefix ACCUMULATOR
// ACCUMULATOR: f16 = 2050
// RUN: %{run} half_dot --input '[45,-2048]' --input '[47,1]' | FileCheck %s --check-prefix PRODUCT
// PRODUCT: f16 = 67
func.func @half_dot(%x: !te.tensor<[n], f16>, %y: !te.tensor<[n], f16>) -> !te.tensor<[], f16> {
  %dot = te.compute "dot" [] sum [%k : n] : f16 {
    %a = te.read %x[%k]
    %b = te.read %y[%k]
    %p = arith.mulf %a, %b : f16
    te.yield %p
  }
  return %dot : !te.tensor<[], f16>
}

func.func private @cumulative(%x: !te.tensor<[m], i32>) -> !te.tensor<[m], i32> {
  %zero = arith.constant 0 : i32
  %sums = te.scan "cumsum" [%i : m] as %done : i32 {
    %before = te.read %done[%i - 1] if [%i >= 1] else %zero
    %a = te.read %x[%i]
    %sum = arith.addi %before, %a : i32
    te.yield %sum
  }
  return %sums : !te.tensor<[m], i32>
}

func.func private @square(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}

func.func private @squares(%x: !te.tensor<[k * 2], i32>) -> !te.tensor<[k], i32> {
  %y = te.compute "y" [%i : k] : i32 {
    %a = te.read %x[%i * 2 + 1]
    %b = func.call @square(%a) : (i32) -> i32
    te.yield %b
  }
  return %y : !te.tensor<[k], i32>
}

// RUN: %{run} calls | FileCheck %s --check-prefix CALLS
// CALLS: result 0: i32[2] = [9, 109]
func.func @calls() -> !te.tensor<[2], i32> {
  %data = te.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %sums = te.call @cumulative(%data) : !te.tensor<[4], i32>
  %squares = te.call @squares(%sums) : !te.tensor<[2], i32>
  %again = te.call @cumulative(%squares) : !te.tensor<[2], i32>
  return %again : !te.tensor<[2], i32>
}

// RUN: %{run} lookup --input '[10,20,30]' --input '[2,0,2,1]' | FileCheck %s --check-prefix LOOKUP
// LOOKUP: = [30, 10, 30, 20]
// Random integers that serve as indices are in range.
// RUN: %{run} lookup --dim n=3 --dim m=200 | FileCheck %s --check-prefix RANDOM
// RANDOM: check passed: all 200 elements
func.func @lookup(%table: !te.tensor<[n], f32>, %at: !te.tensor<[m], i32>) -> !te.tensor<[m], f32> {
  %y = te.compute "y" [%i : m] : f32 {
    %narrow = te.read %at[%i]
    %j = arith.index_cast %narrow : i32 to index
    %a = te.read %table[%j]
    te.yield %a
  }
  return %y : !te.tensor<[m], f32>
}

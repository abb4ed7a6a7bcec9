// Each function gives the stated values as written, and after all the general passes.

// RUN: terrace-opt %s --inline --canonicalize --cse --canonicalize --symbol-dce -o %t
// RUN: not grep call %t
// DEFINE: %{check} =
// DEFINE: %{entry} =
// DEFINE: %{both} = terrace-run %s --target interp --entry %{entry} | FileCheck %s --check-prefix %{check} \
// DEFINE:   && terrace-run %t --target interp --entry %{entry} | FileCheck %s --check-prefix %{check}

// REDEFINE: %{entry} = integers --input 100 --input 1 --input=-1 --input 300
// REDEFINE: %{check} = INTEGERS
// RUN: %{both}
// INTEGERS: result 0: i8 = -28
// INTEGERS: result 1: i32 = 0
// INTEGERS: result 2: i8 = 44
// INTEGERS: result 3: index = 44
func.func @integers(%n: i8, %x: i32, %y: i32, %i: index) -> (i8, i32, i8, index) {
  %two = arith.constant 2 : i8
  %double = arith.muli %two, %n : i8
  %halved = arith.divsi %double, %two : i8

  %four = arith.constant 4 : i32
  %scaled = arith.muli %four, %x : i32
  %sum = arith.addi %scaled, %y : i32
  %quotient = arith.divsi %sum, %four : i32

  %hundred = arith.constant 100 : i8
  %once = arith.addi %n, %hundred : i8
  %twice = arith.addi %hundred, %once : i8

  %byte = arith.index_cast %i : index to i8
  %back = arith.index_cast %byte : i8 to index
  return %halved, %quotient, %twice, %back : i8, i32, i8, index
}

// REDEFINE: %{entry} = floats --input inf --input=-0.0 --input 1e8
// REDEFINE: %{check} = FLOATS
// RUN: %{both}
// FLOATS: result 0: f32 = {{nan|NaN}}
// FLOATS: result 1: f32 = 0{{$}}
// FLOATS: result 2: f32 = 0{{$}}
// FLOATS: result 3: f32 = {{nan|NaN}}
// FLOATS: result 4: f32 = 2{{$}}
// FLOATS: result 5: f16 = 2048{{$}}
func.func @floats(%infinite: f32, %minus_zero: f32, %large: f32) -> (f32, f32, f32, f32, f32, f16) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %a = arith.mulf %infinite, %zero : f32
  %b = arith.addf %minus_zero, %zero : f32
  %next = arith.addf %large, %one : f32
  %c = arith.subf %next, %large : f32

  %nan = arith.constant 0x7FC00000 : f32
  %d = arith.maximumf %one, %nan : f32
  %tie = arith.constant 2.5 : f32
  %e = math.roundeven %tie : f32

  %start = arith.constant 2048.0 : f16
  %t = func.call @successor(%start) : (f16) -> f16
  %f = func.call @successor(%t) : (f16) -> f16
  return %a, %b, %c, %d, %e, %f : f32, f32, f32, f32, f32, f16
}

func.func private @successor(%x: f16) -> f16 {
  %one = arith.constant 1.0 : f16
  %y = arith.addf %x, %one : f16
  return %y : f16
}

// The two calls bind `n` to different extents, and the guard keeps index -1 unread.
// REDEFINE: %{entry} = windows --input '[1,2,3,4]'
// REDEFINE: %{check} = WINDOWS
// RUN: %{both}
// WINDOWS: result 0: i32[6] = [1, 4, 8, 12, 11, 4]
func.func @windows(%x: !te.tensor<[n], i32>) -> !te.tensor<[n + 2], i32> {
  %a = te.call @pairs(%x) : !te.tensor<[n + 1], i32>
  %b = te.call @pairs(%a) : !te.tensor<[n + 2], i32>
  return %b : !te.tensor<[n + 2], i32>
}

func.func private @pairs(%x: !te.tensor<[n], i32>) -> !te.tensor<[n + 1], i32> {
  %y = te.compute "pairs" [%i : n + 1] : i32 {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : index
    %previous = tir.index %i - %one
    %left = te.read %x[%previous] if [%previous >= 0, %one > 0] else %zero
    %right = te.read %x[%i] if [%i < n] else %zero
    %sum = arith.addi %left, %right : i32
    te.yield %sum
  }
  return %y : !te.tensor<[n + 1], i32>
}

// After inlining, the reads of `%a[0]` look alike but have writes between them, one through a view.
// REDEFINE: %{entry} = doubling --input '[1,0,0]'
// REDEFINE: %{check} = DOUBLING
// RUN: %{both}
// DOUBLING: %a: i32[3] = [16, 1, 8]
func.func @doubling(%a: !tir.buffer<[3], i32>) {
  %first = tir.load %a[0]
  tir.for %i : 3 {
    tir.call @double(%a)
  }
  %head = tir.view %a at 0 : !tir.buffer<[1], i32>
  %last = tir.load %a[0]
  tir.call @double(%head)
  tir.store %first, %a[1]
  tir.store %last, %a[2]
  return
}

func.func private @double(%b: !tir.buffer<[n], i32>) {
  %unread = tir.alloc : !tir.buffer<[n], i32>
  %x = tir.load %b[0]
  %y = tir.load %b[0]
  %sum = arith.addi %x, %y : i32
  tir.store %sum, %unread[0]
  tir.store %sum, %b[0]
  return
}

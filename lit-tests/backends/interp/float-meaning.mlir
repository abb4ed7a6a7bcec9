// DEFINE: %{run} = %every-target %s --entry

// RUN: %{run} round --input '[0.5,1.5,2.5]' | FileCheck %s --check-prefix ROUND
// ROUND: = [0, 2, 2]
func.func @round(%x: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
  %y = te.compute "y" [%i : n] : f32 {
    %a = te.read %x[%i]
    %b = math.roundeven %a : f32
    te.yield %b
  }
  return %y : !te.tensor<[n], f32>
}

// RUN: %{run} maximum --input nan --input 1 | FileCheck %s --check-prefix NAN
// RUN: %{run} maximum --input 1 --input nan | FileCheck %s --check-prefix NAN
// NAN: f32 = nan
func.func @maximum(%x: f32, %y: f32) -> f32 {
  %z = arith.maximumf %x, %y : f32
  return %z : f32
}

// RUN: %{run} times_zero --input inf | FileCheck %s --check-prefix NAN
func.func @times_zero(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %y = arith.mulf %x, %zero : f32
  return %y : f32
}

// RUN: %{run} plus_zero --input -0 | FileCheck %s --check-prefix ZERO
// ZERO: result 0: f32 = 0{{$}}
// ZERO: result 1: f32 = -0{{$}}
func.func @plus_zero(%x: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %y = arith.addf %x, %zero : f32
  return %y, %x : f32, f32
}

// RUN: %{run} absorbed --input 1e8 | FileCheck %s --check-prefix ABSORBED
// ABSORBED: f32 = 0{{$}}
func.func @absorbed(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %sum = arith.addf %x, %one : f32
  %difference = arith.subf %sum, %x : f32
  return %difference : f32
}

// RUN: %{run} half_steps --input 2048 | FileCheck %s --check-prefix HALF
// HALF: f16 = 2048
func.func @half_steps(%x: f16) -> f16 {
  %one = arith.constant 1.0 : f16
  %once = arith.addf %x, %one : f16
  %twice = arith.addf %once, %one : f16
  return %twice : f16
}

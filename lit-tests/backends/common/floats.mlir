// No compiler is given licence to change a float result.
// RUN: %every-target %s --input '[0.5,1.5,2.5]' --input '[nan,1,inf,-0.0,1e8,1.000244140625]' | FileCheck %s

// CHECK:      f32[3] = [0, 2, 2]
// CHECK-NEXT: f32[6] = [nan, nan, nan, 0, 0, 0]
func.func @meaning(%halves: !tir.buffer<[3], f32>, %in: !tir.buffer<[6], f32>, %rounded: !tir.buffer<[3], f32>,
                   %out: !tir.buffer<[6], f32>) {
  tir.for vector %i : 3 {
    %x = tir.load %halves[%i]
    %y = math.roundeven %x : f32
    tir.store %y, %rounded[%i]
  }
  %zero = arith.constant 0.0 : f32
  %nan = tir.load %in[0]
  %one = tir.load %in[1]
  %infinity = tir.load %in[2]
  %minus_zero = tir.load %in[3]
  %large = tir.load %in[4]
  %near_one = tir.load %in[5]
  %first = arith.maximumf %nan, %one : f32
  %second = arith.maximumf %one, %nan : f32
  %times_zero = arith.mulf %infinity, %zero : f32
  %plus_zero = arith.addf %minus_zero, %zero : f32
  %constant_one = arith.constant 1.0 : f32
  %more = arith.addf %large, %constant_one : f32
  %absorbed = arith.subf %more, %large : f32
  // Fused into a multiply-add, this would give 2^-24.
  %square = arith.mulf %near_one, %near_one : f32
  %rounded_square = arith.constant 1.00048828125 : f32
  %unfused = arith.subf %square, %rounded_square : f32
  %all = tir.pack %first, %second, %times_zero, %plus_zero, %absorbed, %unfused : vector<6xf32>
  tir.vstore %all, %out[0]
  return
}

// RUN: %every-target %s --entry from_zero --input 0 | FileCheck %s --check-prefix ZERO
// ZERO: f32 = 0{{(\.0)?$}}
func.func private @from_zero(%n: i64) -> f32 {
  %zero = arith.constant 0.0 : f32
  %x = arith.uitofp %n : i64 to f32
  %difference = arith.subf %zero, %x : f32
  return %difference : f32
}

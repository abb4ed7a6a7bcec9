// f16 converts the same way with an instruction, and where the compiler is told that there is none.
// RUN: terrace-run %s --target c --check
// RUN: env CC='cc -march=x86-64 -Wall -Wextra -Werror' terrace-run %s --target c --check
// RUN: env CC='clang -Wall -Wextra -Werror' terrace-run %s --target c --check
// RUN: terrace-run %s --target c:x86-64 --check

// Widens every f16, and rounds each with the last bits of an f32 set below, at and above a tie.
func.func @convert(%wide: !tir.buffer<[65536], f32>, %rounded: !tir.buffer<[4, 65536], f16>) {
  %steps = tir.constant dense<[4095, 4096, 4097, -1048576]> : tensor<4xi32>
  tir.for %outer : 4096 {
    tir.for vector %lane : 16 {
      %i = tir.index 16 * %outer + %lane
      %bits = arith.index_cast %i : index to i16
      %half = arith.bitcast %bits : i16 to f16
      %single = arith.extf %half : f16 to f32
      tir.store %single, %wide[16 * %outer + %lane]
    }
  }
  tir.for %row : 4 {
    tir.for %i : 65536 {
      %step = tir.load %steps[%row]
      %single = tir.load %wide[%i]
      %is_nan = math.isnan %single : f32
      %zero = arith.constant 0.0 : f32
      %number = arith.select %is_nan, %zero, %single : f32
      %bits = arith.bitcast %number : f32 to i32
      %moved = arith.addi %bits, %step : i32
      %near = arith.bitcast %moved : i32 to f32
      %half = arith.truncf %near : f32 to f16
      tir.store %half, %rounded[%row, %i]
    }
  }
  return
}

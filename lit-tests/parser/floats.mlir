// RUN: terrace-opt %s | FileCheck %s
// A decimal is rounded once, to its own type. Reading it as f64 first would give the other neighbour.

// CHECK: %tie = arith.constant 2.048000e+03 : f16
%tie = arith.constant 2049.0 : f16
// CHECK: %above = arith.constant 2.050000e+03 : f16
%above = arith.constant 2049.00000000000000000001 : f16
// CHECK: %below = arith.constant -2.580000e+02 : bf16
%below = arith.constant -258.99999999999999999999 : bf16
// CHECK: %single = arith.constant 1.0000001e+00 : f32
%single = arith.constant 1.00000005960464477539062500001 : f32
// CHECK: %greatest = arith.constant 6.550400e+04 : f16
%greatest = arith.constant 65519.99999999999999999999 : f16
// CHECK: %underflow = arith.constant -0.000000e+00 : f32
%underflow = arith.constant -1e-60 : f32

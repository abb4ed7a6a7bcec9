// RUN: terrace-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// Numbers may come in any order, with gaps and leading zeros. Printing renumbers them.

// CHECK: %5 = arith.addi %0, %1 : i8
// CHECK: %6 = arith.addi %2, %3 : i8
// CHECK: %7 = arith.addi %4, %6 : i8
%7 = arith.constant 0 : i8
%3 = arith.constant 1 : i8
%900 = arith.constant 2 : i8
%07 = arith.constant 3 : i8
%99999999999 = arith.constant 4 : i8
%8 = arith.addi %7, %3 : i8
%9 = arith.addi %900, %07 : i8
%10 = arith.addi %99999999999, %9 : i8

// -----

%0 = arith.constant 0 : i8
// expected-note @below {{first defined here}}
%20 = arith.constant 0 : i8
%10 = arith.constant 0 : i8
// expected-error @below {{%20 is defined twice}}
%20 = arith.constant 0 : i8

// -----

// Messages use the number that the text gave.
%41 = tir.alloc : !tir.buffer<[4], f32>
// expected-error @below {{expected 1 index for %41}}
%42 = tir.load %41[]

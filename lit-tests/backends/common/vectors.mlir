// Every element type and lane count compiles, and masks behave as the interpreter's do.

// RUN: %every-target %s --entry strided --input '[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15]' | FileCheck %s --check-prefix STRIDED
// STRIDED: f32[4] = [0, 3, 6, 9]
func.func @strided(%a: !tir.buffer<[16], f32>, %b: !tir.buffer<[4], f32>) {
  tir.for vector %i : 4 {
    %x = tir.load %a[3 * %i]
    tir.store %x, %b[%i]
  }
  return
}

// RUN: %every-target %s --entry mask --input '[1,5,3,7]' | FileCheck %s --check-prefix MASK
// MASK: i32[4] = [1, 0, 1, 0]
// MASK: ui8[4] = [200, 9, 200, 9]
// MASK: f16[4] = [1.5, -2, 1.5, -2]
// MASK: f64[4] = [0.1, 0.2, 0.1, 0.2]
// MASK: i1[4] = [1, 0, 1, 0]
func.func @mask(%a: !tir.buffer<[4], i32>, %ints: !tir.buffer<[4], i32>, %bytes: !tir.buffer<[4], ui8>,
                %halves: !tir.buffer<[4], f16>, %doubles: !tir.buffer<[4], f64>, %bools: !tir.buffer<[4], i1>) {
  %four = arith.constant 4 : i32
  %b1 = arith.constant 200 : i8
  %b0 = arith.constant 9 : i8
  %h1 = arith.constant 1.5 : f16
  %h0 = arith.constant -2.0 : f16
  %d1 = arith.constant 0.1 : f64
  %d0 = arith.constant 0.2 : f64
  tir.for vector %i : 4 {
    %x = tir.load %a[%i]
    %less = arith.cmpi slt, %x, %four : i32
    %int = arith.extui %less : i1 to i32
    %byte = arith.select %less, %b1, %b0 : i8
    %half = arith.select %less, %h1, %h0 : f16
    %double = arith.select %less, %d1, %d0 : f64
    tir.store %int, %ints[%i]
    tir.store %byte, %bytes[%i]
    tir.store %half, %halves[%i]
    tir.store %double, %doubles[%i]
    tir.store %less, %bools[%i]
  }
  return
}

// RUN: %every-target %s --entry casts --input '[-1.5,2.5,3.75,-0.25]' | FileCheck %s --check-prefix CASTS
// CASTS: i64[4] = [-1, 2, 3, 0]
func.func @casts(%a: !tir.buffer<[4], f32>, %b: !tir.buffer<[4], i64>) {
  tir.for vector %i : 4 {
    %x = tir.load %a[%i]
    %int = arith.fptosi %x : f32 to i32
    %long = arith.extsi %int : i32 to i64
    tir.store %long, %b[%i]
  }
  return
}

// A vector needs only the alignment of its element.
// RUN: %every-target %s --entry shifted --input '[1,2,3]' | FileCheck %s --check-prefix SHIFTED
// RUN: terrace-compile %s --target llvm:x86-64-v3 | FileCheck %s --check-prefix ALIGNED
// SHIFTED: f16[2] = [2.5, 3]
// ALIGNED-LABEL: @kernel.shifted(
// ALIGNED: load <2 x {{half|i16}}>, ptr %{{.*}}, align 2
func.func @shifted(%a: !tir.buffer<[3], f16>, %b: !tir.buffer<[2], f16>) {
  %floor = arith.constant 2.5 : f16
  tir.for vector %i : 2 {
    %x = tir.load %a[%i + 1]
    %y = arith.maximumf %x, %floor : f16
    tir.store %y, %b[%i]
  }
  return
}

// Where lanes collide, the highest is written last.
// RUN: %every-target %s --entry rearrange --input '[1,2,3]' | FileCheck %s --check-prefix REARRANGE
// REARRANGE: i16[8] = [3, 6, 1, 6, 6, 0, 0, 1]
func.func @rearrange(%a: !tir.buffer<[3], i16>, %b: !tir.buffer<[8], i16>) {
  %x = tir.vload %a[0] : vector<3xi16>
  %sum = tir.reduce sum %x : i16
  %last = tir.extract %x[2]
  %y = tir.pack %last, %sum, %sum : vector<3xi16>
  %z = tir.shuffle %x, %y [3, 4, 0, 5, 4]
  tir.vstore %z, %b[0]
  %same = arith.constant dense<7> : vector<5xindex>
  %first_three = arith.constant dense<[true, true, true, false, false]> : vector<5xi1>
  tir.scatter %z, %b[0] offsets %same mask %first_three
  tir.prefetch %a[1000]
  return
}

// DEFINE: %{run} = %every-target %s --check --entry

// A lane that is off touches no memory.
// RUN: %{run} tail --input '[1,2,3,4,5,6]' | FileCheck %s --check-prefix TAIL
// TAIL: result 0: f32 = 11
// TAIL: result 1: f32 = -1
// TAIL: %a: f32[6] = [1, 2, 3, 4, 25, 36]
func.func @tail(%a: !tir.buffer<[n], f32>) -> (f32, f32) {
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %n = tir.index n
  %lanes = tir.ramp %four, %one : vector<4xindex>
  %end = tir.broadcast %n : vector<4xindex>
  %inside = arith.cmpi slt, %lanes, %end : vector<4xindex>
  %fill = arith.constant dense<-1.0> : vector<4xf32>
  %zeroed = tir.vload %a[4] mask %inside : vector<4xf32>
  %filled = tir.vload %a[4] mask %inside else %fill : vector<4xf32>
  %squares = arith.mulf %zeroed, %filled : vector<4xf32>
  tir.vstore %squares, %a[4] mask %inside
  %sum = tir.reduce sum %zeroed : f32
  %last = tir.extract %filled[3]
  return %sum, %last : f32, f32
}

// Of two lanes that scatter to one element, the higher wins.
// RUN: %{run} strided --input '[[0,1,2,3,4],[5,6,7,8,9]]' | FileCheck %s --check-prefix STRIDED
// STRIDED: %out: i32[2, 4] = [ [0, 3, 6, 9], [3, 0, 9, 0] ]
func.func @strided(%a: !tir.buffer<[2, 5], i32>, %out: !tir.buffer<[2, 4], i32>) {
  %every_third = arith.constant dense<[0, 3, 6, 9]> : vector<4xindex>
  %pairs = arith.constant dense<[0, 0, 2, 2]> : vector<4xindex>
  %x = tir.gather %a[0, 0] offsets %every_third : vector<4xi32>
  tir.vstore %x, %out[0, 0]
  tir.scatter %x, %out[1, 0] offsets %pairs
  return
}

// RUN: %{run} lanes --input '[1,5,3,7]' --input 4 | FileCheck %s --check-prefix LANES
// LANES: %out: i128[3, 4] = [ [1, 0, 1, 0], [1, 4, 3, 4], [7, 4, 1, 1] ]
func.func @lanes(%a: !tir.buffer<[4], i128>, %limit: i128, %out: !tir.buffer<[3, 4], i128>) {
  %x = tir.vload %a[0] : vector<4xi128>
  %limits = tir.pack %limit, %limit, %limit, %limit : vector<4xi128>
  %below = arith.cmpi slt, %x, %limits : vector<4xi128>
  %flags = arith.extui %below : vector<4xi1> to vector<4xi128>
  %clamped = arith.select %below, %x, %limits : vector<4xi1>, vector<4xi128>
  %mixed = tir.shuffle %x, %limits [3, 5, 0, 0]
  tir.vstore %flags, %out[0, 0]
  tir.vstore %clamped, %out[1, 0]
  tir.vstore %mixed, %out[2, 0]
  return
}

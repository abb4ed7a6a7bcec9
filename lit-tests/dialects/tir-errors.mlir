// RUN: terrace-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected one of global, shared, local, found `texture`}}
func.func private @scope(!tir.buffer<[4], f32, scope = texture>)
// expected-error @below {{expected `scope`, found `space`}}
func.func private @key(!tir.buffer<[4], f32, space = local>)
// expected-error @below {{expected an extent of at least 0, found -2}}
func.func private @negative(!tir.buffer<[-2], f32>)

func.func @kind() {
  // expected-error @below {{expected one of serial, parallel, vector, unroll}}
  tir.for fast %i : 4 {
  }
  return
}

// -----

func.func @control(%c: i1, %x: f32, %b: !tir.buffer<[4], f32>) {
  tir.for %i : 4 {
    // expected-error @below {{expected no terminator in this `tir.for`, found `tir.yield`}}
    tir.yield
  }
  // expected-error @below {{expected (index) for the arguments of its block, found (f32)}}
  "tir.for"() <{lower = #terrace.index<0>, upper = #terrace.index<4>}> ({ ^entry(%i: f32): }) : () -> ()
  // expected-error @below {{expected `else`, since it has results}}
  %0 = tir.if %c -> (f32) { tir.yield %x }
  // expected-error @below {{expected `tir.yield` at the end of this region of `tir.if`}}
  %1 = tir.if %c -> (f32) { tir.yield %x } else {}
  // expected-error @below {{expected scalars or vectors as the results of `tir.if`, found !tir.buffer<[4], f32>}}
  %2 = tir.if %c -> (!tir.buffer<[4], f32>) { tir.yield %b } else { tir.yield %b }
  // expected-error @below {{expected (i1) for the values yielded, found (f32)}}
  tir.while { tir.yield %x } do {}
  return
}

// -----

func.func @memory(%b: !tir.buffer<[4, 4], f32>, %x: f32) {
  // expected-error @below {{expected 2 indices for %b of type !tir.buffer<[4, 4], f32>, found 1}}
  %0 = tir.load %b[0]
  // expected-error @below {{expected 2 indices for %b of type !tir.buffer<[4, 4], f32>, found 0}}
  tir.store %x, %b[]
  // expected-error @below {{expected 2 indices for %b of type !tir.buffer<[4, 4], f32>, found 3}}
  tir.prefetch %b[0, 0, 0]
  // expected-error @below {{expected `else` and a value for when the guard fails}}
  %1 = tir.load %b[0, 0] if [1 < 2]
  // expected-error @below {{expected !tir.buffer<[16], f32>, as a view keeps element and scope, found !tir.buffer<[16], i32>}}
  %2 = tir.view %b at 0 : !tir.buffer<[16], i32>
  // expected-error @below {{expected a !tir.buffer for `buffer` of `tir.alloc`, found f32}}
  %3 = tir.alloc : f32
  // expected-note @below {{defined here}}
  %table = tir.constant dense<1.0> : tensor<4xf32>
  %half = tir.view %table at 2 : !tir.buffer<[2], f32>
  // expected-error @below {{expected a buffer that may be written, found the constant %half}}
  tir.store %x, %half[0]
  return
}

// -----

func.func @vectors(%b: !tir.buffer<[8], f32>, %s: !tir.buffer<[], f32>, %v: vector<4xf32>, %x: f32, %i: index) {
  // expected-error @below {{expected vector<4xf32> for `tir.vload`, found vector<4xi32>}}
  %0 = tir.vload %b[0] : vector<4xi32>
  // expected-error @below {{expected at least one index for `tir.vstore`}}
  tir.vstore %v, %s[]
  // expected-error @below {{expected vector<4xindex> for `tir.ramp`, found vector<4xi32>}}
  %1 = tir.ramp %i, %i : vector<4xi32>
  // expected-error @below {{expected a lane from 0 to 3, found 4}}
  %2 = tir.extract %v[4]
  // expected-error @below {{expected 4 scalars, one for each lane, found 1}}
  %3 = tir.pack %x : vector<4xf32>
  // expected-error @below {{expected a lane from 0 to 7, found -1}}
  %4 = tir.shuffle %v, %v [0, -1]
  // expected-error @below {{expected at least one lane}}
  %5 = tir.shuffle %v, %v []
  // expected-error @below {{`and` cannot combine values of type f32}}
  %6 = tir.reduce and %v : f32
  // expected-error @below {{expected a vector of one dimension for `result` of `tir.vload`, found vector<2x2xf32>}}
  %7 = tir.vload %b[0] : vector<2x2xf32>
  return
}

// -----

func.func @inits(%b: !tir.buffer<[4], index>, %c: i1, %outside: index) {
  // expected-error @below {{expected `tir.init` as the first op of a `tir.block`}}
  tir.init {}
  tir.for %k : 4 {
    // expected-error @below {{expected only loops between "under_if" and its reduce loops, found `tir.if`}}
    tir.if %c {
      tir.block "under_if" reduce [%vk = %k] { tir.init {} }
    }
  }
  tir.for %f : 16 {
    // expected-error @below {{the loop %f feeds both spatial and reduce axes of "fused"}}
    tir.block "fused" [%vi = %f floordiv 4] reduce [%vk = %f mod 4] { tir.init {} }
  }
  tir.for %k : 4 {
    // expected-error @below {{the init of "late" runs before its reduce loops, so it cannot depend on %vk}}
    tir.block "late" reduce [%vk = %k] {
      tir.init { tir.store %vk, %b[0] }
    }
  }
  // expected-error @below {{expected the reduce axes of "foreign" to use only its own loops, found %outside}}
  tir.block "foreign" reduce [%vk = %outside] { tir.init {} }
  return
}

// -----

%x = arith.constant 1 : i32
tir.store %x, %circle[0]
// expected-error @+1 {{found views of each other}}
%circle = tir.view %circle at 0 : !tir.buffer<[2], i32>

// -----

func.func @view_of_nothing(%x: i32) {
  // expected-error @+1 {{operand}}
  %none = "tir.view"() : () -> !tir.buffer<[2], i32>
  tir.store %x, %none[0]
  return
}

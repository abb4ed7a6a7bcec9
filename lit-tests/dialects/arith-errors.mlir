// RUN: terrace-opt %s --split-input-file --verify-diagnostics

func.func @constants() {
  // expected-error @below {{expected a signless integer for a constant, found ui8}}
  %0 = arith.constant 1 : ui8
  // expected-error @below {{expected a number, found a string}}
  %1 = arith.constant "one" : i32
  return
}

// -----

func.func @casts(%a: i32, %i: index, %x: f32, %v: vector<4xi8>) {
  // expected-error @below {{expected a wider type than i32 for `arith.extsi`, found i32}}
  %0 = arith.extsi %a : i32 to i32
  // expected-error @below {{expected a narrower type than f32 for `arith.truncf`, found f64}}
  %1 = arith.truncf %x : f32 to f64
  // expected-error @below {{expected index on exactly one side, with i32 for `arith.index_cast`, found i64}}
  %2 = arith.index_cast %a : i32 to i64
  // expected-error @below {{expected the same width as f32 for `arith.bitcast`, found i16}}
  %3 = arith.bitcast %x : f32 to i16
  // expected-error @below {{expected the same shape as vector<4xi8>, found vector<2xi16>}}
  %4 = arith.extui %v : vector<4xi8> to vector<2xi16>
  // expected-error @below {{expected a signless integer for `input` of `arith.sitofp`, found index}}
  %5 = arith.sitofp %i : index to f32
  return
}

// -----

func.func @operands(%u: ui8, %a: i32, %m: vector<2xi1>, %v: vector<4xi8>) {
  // expected-error @below {{expected a signless integer or index for `lhs` of `arith.addi`, found ui8}}
  %0 = arith.addi %u, %u : ui8
  // expected-error @below {{expected a float for `operand` of `math.exp`, found i32}}
  %1 = math.exp %a : i32
  // expected-error @below {{expected vector<4xi1> for the condition, found vector<2xi1>}}
  %2 = arith.select %m, %v, %v : vector<2xi1>, vector<4xi8>
  return
}

// -----

func.func @syntax(%a: i32, %x: f32) {
  // expected-error @below {{expected one of eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge, found `lt`}}
  %0 = arith.cmpi lt, %a, %a : i32
  // expected-error @below {{expected one of fast, reassoc, nnan, ninf, nsz, arcp, contract, afn, none, found `quick`}}
  %1 = arith.addf %x, %x fastmath<quick> : f32
  // expected-error @below {{`fastmath` is part of the syntax of `arith.addf`, not of its dictionary}}
  %2 = arith.addf %x, %x {fastmath = #arith.fastmath<fast>} : f32
  return
}

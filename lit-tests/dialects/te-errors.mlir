// RUN: terrace-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected an integer, index or float as the element, found vector<4xf32>}}
func.func private @element(!te.tensor<[4], vector<4xf32>>)
// expected-error @below {{expected an extent of at least 0, found -1}}
func.func private @negative(!te.tensor<[-1], f32>)
// expected-error @below {{the size of [4294967296, 4294967296] overflows: the limit is 2^63 bytes}}
func.func private @overflow(!te.tensor<[4294967296, 4294967296], i8>)

// -----

func.func @syntax(%x: f32, %n: index) {
  // expected-error @below {{expected `:`, `reduce` or one of sum, product}}
  %0 = te.compute "a" [] total [%k : 4] : f32 { te.yield %x }
  // expected-error @below {{expected extents and numbers, found a value}}
  %1 = te.compute "b" [%i : %n] : f32 { te.yield %x }
  // expected-error @below {{expected 2 names, accumulators and then values, found 1}}
  %2 = te.compute "c" [] reduce [%k : 4] init(%x) : f32 { te.yield %x } combine (%a) { te.yield %a }
  // expected-error @below {{expected 1 names after `as`, one for each result, found 2}}
  %3 = te.scan "d" [%i : 4] as %a, %b : f32 { te.yield %x }
  // expected-error @below {{expected an integer, index or float as the element, found none}}
  %4 = te.compute "e" [] : none { te.yield }
  // expected-error @below {{expected one block in this region, found 2}}
  %5 = te.compute "f" [] : f32 {
    te.yield %x
  ^second:
    te.yield %x
  }
  return
}

// -----

func.func @reads(%t: !te.tensor<[4], f32>, %x: f32, %i: index) {
  // expected-error @below {{expected 1 index for %t of type !te.tensor<[4], f32>, found 2}}
  %0 = te.read %t[%i, %i]
  // expected-error @below {{expected `else` and a value for when the guard fails}}
  %1 = te.read %t[%i] if [%i < 4]
  // expected-error @below {{expected a guard, `if [...]`, to go with `else`}}
  %2 = te.read %t[%i] else %x
  return
}

// -----

func.func private @writes(!tir.buffer<[4], f32>)

func.func @bodies(%b: !tir.buffer<[4], f32>, %x: f32, %a: i32) {
  %0 = te.compute "wrong_type" [] : f32 {
    // expected-error @below {{expected (f32) for the values yielded, found (i32)}}
    te.yield %a
  }
  %1 = te.compute "effect" [] : f32 {
    // expected-error @below {{expected no effects inside `te.compute`, found `tir.store`}}
    tir.store %x, %b[0]
    te.yield %x
  }
  %2 = te.compute "effect_in_call" [] : f32 {
    // expected-error @below {{expected no buffer among the arguments of a call inside `te.compute`}}
    func.call @writes(%b) : (!tir.buffer<[4], f32>) -> ()
    te.yield %x
  }
  %3 = te.compute "wrong_terminator" [] : f32 {
    // expected-error @below {{expected `te.yield`, found `tir.yield`}}
    tir.yield %x
  }
  %4 = te.compute "outer" [] : f32 {
    // expected-error @below {{expected `te.compute` directly inside a function, found it inside `te.compute`}}
    %inner = te.compute "inner" [] : f32 { te.yield %x }
    te.yield %x
  }
  %5 = te.scan "leak" [%i : 4] as %done : f32 {
    // expected-error @below {{expected `te.read` of a scan's own result, found `builtin.unrealized_conversion_cast`}}
    %leaked = builtin.unrealized_conversion_cast %done : !te.tensor<[4], f32> to f32
    te.yield %leaked
  }
  return
}

// -----

func.func @reductions(%x: f32, %a: i8) {
  // expected-error @below {{expected an extent of at least 0, found -4}}
  %0 = te.compute "a" [] sum [%k : -4] : f32 { te.yield %x }
  // expected-error @below {{expected (f32) for the values in `init(...)`, found (i8)}}
  %1 = te.compute "b" [] sum [%k : 4] init(%a) : f32 { te.yield %x }
  // expected-error @below {{expected (f32) for the values in `init(...)`, found ()}}
  %2 = te.compute "c" [] reduce [%k : 4] : f32 { te.yield %x } combine (%p, %q) { te.yield %p }
  // expected-error @below {{`xor` cannot combine values of type f32}}
  %3 = te.compute "d" [] xor [%k : 4] : f32 { te.yield %x }
  // expected-error @below {{expected `umax` for ui8, found the signed `max`}}
  %4 = te.compute "e" [] max [%k : 4] : ui8 { te.yield %a }
  return
}

// -----

func.func @generic(%x: f32) {
  // expected-error @below {{expected at least one result for `te.compute`}}
  "te.compute"() <{name = "a"}> ({ te.yield }, {}) : () -> ()
  // expected-error @below {{expected one shape for all results of `te.compute`}}
  %0:2 = "te.compute"() <{name = "b"}> ({ te.yield %x, %x }, {}) : () -> (!te.tensor<[], f32>, !te.tensor<[1], f32>)
  // expected-error @below {{expected (index) for the arguments of its block, found ()}}
  %1 = "te.compute"() <{name = "c"}> ({ te.yield %x }, {}) : () -> !te.tensor<[4], f32>
  // expected-error @below {{expected a combiner for a reduction}}
  %2 = "te.compute"(%x) <{name = "d"}> ({ te.yield %x }, {}) : (f32) -> !te.tensor<[], f32>
  // expected-error @below {{expected a named combiner or a `combine` region, found both}}
  %3 = "te.compute"(%x) <{name = "e", combiner = "sum"}> ({ te.yield %x }, { te.yield %x }) : (f32) -> !te.tensor<[], f32>
  return
}

// -----

func.func private @callee()

func.func @calls(%b: !tir.buffer<[4], f32>) {
  // expected-error @below {{expected tensors and scalars, found the buffer %b; use `tir.call`}}
  %0 = te.call @callee(%b) : f32
  // expected-error @below {{expected at least one result for `te.call`}}
  "te.call"() <{callee = @callee}> : () -> ()
  return
}

// -----

// The read is at fault, not the ops that use its result.
func.func @upstream_types(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @below {{expected a !te.tensor for `tensor` of `te.read`, found tensor<4xf32>}}
  %a = te.read %t[0]
  // expected-error @below {{expected a !tir.buffer for `buffer` of `tir.load`, found memref<4xf32>}}
  %b = tir.load %m[0]
  %sum = arith.addf %a, %b : f32
  return
}

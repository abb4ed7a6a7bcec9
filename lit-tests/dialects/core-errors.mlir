// RUN: terrace-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect
// What the verifier checks for any op: its declaration, its place, dominance and symbols.

func.func @counts(%a: i32, %b: !tir.buffer<[4], i32>, %i: index) {
  // expected-error @below {{expected 2 operands for `arith.addi`, found 1}}
  %0 = "arith.addi"(%a) : (i32) -> i32
  // expected-error @below {{expected 1 result for `arith.addi`, found 0}}
  "arith.addi"(%a, %a) : (i32, i32) -> ()
  // expected-error @below {{expected at least 2 operands for `tir.store`, found 1}}
  "tir.store"(%a) : (i32) -> ()
  // expected-error @below {{expected 0 regions for `arith.addi`, found 1}}
  %1 = "arith.addi"(%a, %a) ({}) : (i32, i32) -> i32
  // expected-error @below {{expected one block in `body` of `tir.init`, found 0}}
  "tir.init"() ({}) : () -> ()
  // expected-error @below {{expected `operandSegmentSizes` to share the 1 operands of `tir.load` among its 3 groups}}
  %2 = "tir.load"(%b) <{operandSegmentSizes = array<i32: 1, 1, -1>}> : (!tir.buffer<[4], i32>) -> i32
  return
}

// -----

func.func @successors() {
  // expected-error @below {{expected 0 successors for `func.return`, found 1}}
  "func.return"()[^next] : () -> ()
^next:
  return
}

// -----

func.func @attributes(%a: i32, %b: !tir.buffer<[4], i32>, %i: index) {
  // expected-error @below {{`arith.cmpi` needs the attribute `predicate`}}
  %0 = "arith.cmpi"(%a, %a) : (i32, i32) -> i1
  // expected-error @below {{for `predicate` of `arith.cmpi`, found 99}}
  %1 = "arith.cmpi"(%a, %a) <{predicate = 99}> : (i32, i32) -> i1
  // expected-error @below {{expected `#terrace.index` of one expression for `expr` of `tir.index`}}
  %2 = "tir.index"() <{expr = #terrace.index<1, 2>}> : () -> index
  // expected-error @below {{expected `#terrace.index` for `indices` of `tir.prefetch`}}
  "tir.prefetch"(%b) <{indices = [0]}> : (!tir.buffer<[4], i32>) -> ()
  // expected-error @below {{expected `#terrace.guard` for `conditions` of `tir.holds`}}
  %3 = "tir.holds"() <{conditions = #terrace.index<1>}> : () -> i1
  // expected-error @below {{`expr` of `tir.index` uses index operand %1, but there are 1}}
  %4 = "tir.index"(%i) <{expr = #terrace.index<%1>}> : (index) -> index
  // expected-error @below {{expected index for %a in an index expression, found i32}}
  %5 = "tir.index"(%a) <{expr = #terrace.index<%0>}> : (i32) -> index
  return
}

// -----

func.func @types(%a: i32, %x: f32) {
  // expected-error @below {{expected a float for `lhs` of `arith.addf`, found i32}}
  %0 = arith.addf %a, %a : i32
  // expected-error @below {{expected i32 for `rhs` of `arith.addi`, found f32}}
  %1 = "arith.addi"(%a, %x) : (i32, f32) -> i32
  // expected-error @below {{the type of `result` does not follow from the rest of `arith.constant`}}
  %2 = "arith.constant"() <{value = unit}> : () -> i32
  return
}

// -----

func.func @use_before_definition() {
  // expected-error @below {{the definition of %late does not dominate this use}}
  %0 = arith.addi %late, %late : i32
  // expected-note @below {{defined here}}
  %late = arith.constant 1 : i32
  return
}

// -----

func.func @one_arm_only() -> i32 {
  "user.branch"()[^left, ^join] : () -> ()
^left:
  // expected-note @below {{defined here}}
  %x = arith.constant 1 : i32
  "user.branch"()[^join] : () -> ()
^join:
  // expected-error @below {{the definition of %x does not dominate this use}}
  return %x : i32
}

// -----

func.func @early_return() {
  // expected-error @below {{`func.return` must be the last op of its block}}
  return
  return
}

// -----

func.func @loop_to_entry() {
^entry:
  // expected-error @below {{`user.branch` branches to the entry block of its region}}
  "user.branch"()[^entry] : () -> ()
}

// -----

func.func @no_terminator() {
  // expected-error @below {{expected a terminator at the end of this block of `func.func`, found `arith.constant`}}
  %0 = arith.constant 1 : i32
}

// -----

// expected-error @below {{expected a terminator in each block of `func.func`, found an empty block}}
func.func @empty() {
}

// -----

// expected-note @below {{first defined here}}
func.func private @twice()
// expected-error @below {{the symbol @twice is defined twice}}
func.func private @twice()

// -----

// expected-error @below {{expected no arguments for the block of a module, found 1}}
"builtin.module"() ({
^entry(%x: i32):
}) : () -> ()

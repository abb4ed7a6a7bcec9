// RUN: terrace-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect
// Statements that the grammar refuses. Each is reported once, and reading goes on with the next.

// expected-error @below {{expected `)` or `,`, found `%b`}}
"user.op"(%a %b) : (i32, i32) -> ()
// expected-error @below {{expected a value such as `%x`, found `)`}}
"user.op"(%a,) : (i32) -> ()
// expected-error @below {{expected a function type such as `(i32) -> i32`, found `i32`}}
"user.op"() : i32
// expected-error @below {{expected a type, found the end of the statement}}
"user.op"() : () ->
// expected-error @below {{expected `(`, `[`, `{`, `<` or `:`, found the end of the statement}}
"user.op"()
// expected-error @below {{expected the end of the statement, found `7`}}
"user.op"() : () -> i32 7
// expected-error @below {{expected an attribute, found `}`}}
"user.op"() {a = } : () -> ()
// expected-error @below {{expected the name of an attribute, found `1`}}
"user.op"() {a, 1} : () -> ()
// expected-error @below {{expected `=`, `,` or `}`, found `:`}}
"user.op"() {a : 1} : () -> ()
// expected-error @below {{expected a block such as `^bb1`, found `%a`}}
"user.op"()[%a] : () -> ()
// expected-error @below {{expected a region, found `1`}}
"user.op"() (1) : () -> ()
// expected-error @below {{expected the name of an op, found the end of the statement}}
%nothing =
%fine = "user.op"() : () -> i32

// -----

// expected-error @below {{expected an integer, found `=`}}
%count: = "user.op"() : () -> ()

// -----

// expected-error @below {{expected an op, found `42`}}
42

// -----

func.func @brackets(%b: !tir.buffer<[4], f32>) {
  // expected-note @below {{to close this `[`}}
  // expected-error @below {{expected `]`, found the end of the statement}}
  %0 = tir.load %b[0
  // expected-note @below {{to close this `(`}}
  // expected-error @below {{expected `)`, found `]`}}
  %1 = tir.load %b[(0]
  // expected-error @below {{expected the end of the statement, found `]`}}
  %2 = tir.load %b[0]]
  // expected-error @below {{expected `>` to close this `<`}}
  %3 = tir.alloc : !tir.buffer<[4], f32
  // expected-error @below {{expected `)` to close this `(`}}
  %4 = arith.constant 1 : i32 loc("file":1:2
  return
}

// -----

func.func @characters(%a: i32) {
  // expected-error @below {{found `;`}}
  %0 = arith.addi %a, %a : i32;
  // expected-error @below {{found the character U+2212}}
  %1 = arith.constant −1 : i32
  // expected-error @below {{expected `"` to close this string, found the end of the line}}
  tir.assert %a, "message
  return
}

// -----

func.func @custom(%a: i32, %i: index) {
  // expected-error @below {{expected `,`, found `%a`}}
  %0 = arith.addi %a %a : i32
  // expected-error @below {{expected a value such as `%x`, found `1`}}
  %1 = arith.addi %a, 1 : i32
  // expected-error @below {{expected `:`, found the end of the op}}
  %2 = arith.addi %a, %a
  // expected-error @below {{expected the end of `arith.addi`, found `to`}}
  %3 = arith.addi %a, %a : i32 to i64
  // expected-error @below {{expected a region in braces, found the end of the op}}
  tir.for %j : 4
  // expected-error @below {{expected a name such as `%x`, found `:`}}
  tir.for : 4 {}
  // expected-error @below {{expected a string, found `name`}}
  tir.block name {}
  // expected-error @below {{expected a symbol such as `@f`, found `f`}}
  call f() : () -> ()
  %4 = arith.constant 1 : i32
  // expected-note @below {{did you mean `return`?}}
  // expected-error @below {{expected the name of an op, or the end of `arith.constant`, found `retrun`}}
  retrun
}

// -----

func.func @outer() {
  // expected-error @below {{expected `}` to close this `{`, found the end of the file}}
  tir.for %i : 4 {
    %a = arith.constant 1 : i32
  tir.for %i : 4 {
    %a = arith.constant 1 : i32
  }
  return
}

// -----

func.func @extra() {
  return
}
// expected-error @below {{expected an op, found a `}` that closes nothing}}
}

// -----

func.func @quote() {
  // expected-error @below {{expected `"` to close this string, found the end of the line}}
  tir.block "name {
  }
  return
}

// -----

module {
  // expected-error @below {{expected an op, found `#inner`, which belongs at the top level}}
  #inner = 1
}
// expected-error @below {{expected `#-}` to close this `{-#`}}
{-# dialect_resources: {} }

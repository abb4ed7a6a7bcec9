// RUN: terrace-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect
// Values, blocks and aliases that are missing, repeated or misused.

func.func @undefined(%input: i32, %i: index) {
  // expected-note @below {{did you mean `%input`?}}
  // expected-error @below {{%inptu is not defined}}
  %0 = arith.addi %inptu, %inptu : i32
  // expected-note @below {{a name may hold `-`; to subtract, write `%i - 1`}}
  // expected-error @below {{%i-1 is not defined}}
  %1 = tir.index %i-1
  // expected-note @below {{this one is visible only inside its own region}}
  tir.for %inner : 4 {
  }
  // expected-error @below {{%inner is not defined}}
  %2 = tir.index %inner
  return
}

// -----

%outside = arith.constant 1 : i32
func.func @isolated() -> i32 {
  // expected-error @below {{%outside is not defined}}
  return %outside : i32
}

// -----

// expected-note @below {{first defined here}}
func.func @repeated(%a: i32) {
  // expected-error @below {{%a is defined twice}}
  %a = arith.constant 1 : i32
  // expected-note @below {{first defined here}}
  tir.for %i : 4 {
    // expected-error @below {{%i hides a value of an enclosing region; give it another name}}
    tir.for %i : 4 {
    }
  }
  return
}

// -----

// expected-note @below {{defined here}}
func.func @types(%x: f32) {
  // expected-error @below {{expected a value of type i32, found %x of type f32}}
  %0 = arith.addi %x, %x : i32
  // expected-error @below {{expected a value of type index, found %x of type f32}}
  %1 = tir.index %x + 1
  // expected-error @below {{expected a value of type f64, found %x of type f32}}
  "user.op"(%x) : (f64) -> ()
  // expected-error @below {{expected as many input types as operands, 1, found 2}}
  "user.op"(%x) : (f32, f32) -> ()
  return
}

// -----

// expected-error @below {{expected a value of type i32, found %late of type f32}}
"user.op"(%late) : (i32) -> ()
// expected-note @below {{defined here}}
%late = "user.op"() : () -> f32
// expected-error @below {{%tensor is used before its definition, by an op that needs to know its type}}
%element = te.read %tensor[]
// expected-note @below {{defined here}}
%tensor = "user.op"() : () -> !te.tensor<[], f32>

// -----

func.func @circles() {
  // expected-error @below {{%own is used before its definition}}
  // expected-note @below {{defined here}}
  %own = tir.load %own[0]
  // expected-error @below {{%second is used before its definition}}
  %first = tir.load %second[0]
  // expected-note @below {{defined here}}
  %second = tir.load %first[0]
  return
}

// -----

// expected-note @below {{defined here}}
%pair:2 = "user.op"() : () -> (i32, i32)
// expected-error @below {{expected a result number below 2, found `%pair#2`}}
"user.op"(%pair#2) : (i32) -> ()
// expected-error @below {{expected as many names as `user.op` has results, 1, found 2}}
%a, %b = "user.op"() : () -> i32
// expected-error @below {{expected a positive number of results, found 0}}
%c:0 = "user.op"() : () -> ()
// expected-error @below {{this op names more results than the limit of 65536}}
%d:4000000000 = "user.op"() : () -> ()
// expected-error @below {{expected a name without a result number, found `%e#0`}}
%e#0 = "user.op"() : () -> i32
// expected-error @below {{expected no name before `builtin.module`, which has no results}}
%f = module {}
// expected-error @below {{expected `builtin.module` to have no operands, results or successors}}
"builtin.module"() ({}) : () -> i32
// expected-error @below {{expected the name `builtin.module` without escapes}}
"builtin\2Emodule"() ({}) : () -> ()

// -----

func.func @blocks(%a: i32) {
// expected-error @below {{expected no arguments on ^entry, as the op declares those of its first block}}
^entry(%b: i32):
  // expected-error @below {{the block ^missing is not defined in this region}}
  "user.branch"(%b)[^missing] : (i32) -> ()
// expected-note @below {{first defined here}}
^twice:
  return
// expected-error @below {{the block ^twice is defined twice}}
^twice:
  return
// expected-error @below {{expected `:`, found `)`}}
^untyped(%c):
  "user.branch"(%c)[^untyped] : (i32) -> ()
}

// -----

// expected-note @below {{first defined here}}
#size = 4
// expected-error @below {{the alias `#size` is defined twice}}
#size = 5
// expected-error @below {{expected an alias without a `.`, which marks a dialect's name, found `!user.type`}}
!user.type = i32
// expected-error @below {{the alias `#later` is not defined}}
#earlier = [#later]
#later = 1
// expected-error @below {{expected the end of the alias, found `:`}}
#trailing = #size : i32
// expected-note @below {{did you mean `#size`?}}
// expected-error @below {{the alias `#sise` is not defined}}
"user.op"() {a = #sise} : () -> ()
// expected-error @below {{expected the alias of a location, found that of 4 : i64}}
"user.op"() : () -> () loc(#size)
!scalar = i32
// expected-error @below {{expected a function type, found i32}}
"user.op"() : !scalar

// -----

// expected-error @below {{the attribute `a` is given twice}}
// expected-note @below {{first given here}}
"user.op"() {a = 1, "a" = 2} : () -> ()
// expected-error @below {{an attribute cannot be named ""}}
"user.op"() {"" = 1} : () -> ()
// expected-error @below {{an attribute cannot be named "<properties>"}}
"user.op"() {"<properties>" = 1} : () -> ()
// expected-note @below {{did you mean `value`?}}
// expected-error @below {{`arith.constant` has no property `valeu`}}
"arith.constant"() <{valeu = 1}> : () -> i64
// expected-error @below {{`value` is given both as a property and as an attribute}}
"arith.constant"() <{value = 1}> {value = 2} : () -> i64
// expected-error @below {{expected a dictionary such as `{name = 1}`, found `1`}}
"arith.constant"() <1> : () -> i64
// expected-error @below {{expected the name of an op, found an empty string}}
""() : () -> ()

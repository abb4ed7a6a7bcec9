// RUN: terrace-opt %s --split-input-file --verify-diagnostics
// Without --allow-unregistered-dialect, only what a linked dialect declares is read.

// expected-note @below {{to carry it through unread, pass --allow-unregistered-dialect}}
// expected-error @below {{unknown op `user.op`}}
"user.op"() : () -> ()
// expected-note @below {{an op that no dialect declares is written "scf.forall"(...) : (...) -> (...)}}
// expected-error @below {{unknown op `scf.forall`}}
scf.forall
// expected-note @below {{did you mean `arith.constant`?}}
// expected-error @below {{unknown op `arith.constnat`}}
%0 = arith.constnat 1 : i32
// expected-note @below {{did you mean `arith.maximumf`?}}
// expected-error @below {{unknown op `maximumf`}}
%1 = maximumf %0, %0 : f32
// expected-error @below {{unknown op `tir.yeild`}}
tir.while { tir.yeild } do {}
// expected-note @below {{did you mean `!te.tensor`?}}
// expected-error @below {{unknown type `!te.tensr`}}
func.func private @typo(!te.tensr<[4], f32>)
// expected-error @below {{unknown type `!llvm.ptr`}}
func.func private @foreign(!llvm.ptr)
// expected-error @below {{unknown attribute `#user.attr`}}
func.func private @attribute() attributes {a = #user.attr<1>}

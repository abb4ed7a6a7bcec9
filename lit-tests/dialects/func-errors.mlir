// RUN: terrace-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected a function type, found i32}}
"func.func"() <{sym_name = "a", function_type = i32}> ({}) : () -> ()
// expected-error @below {{expected 1 entries in `arg_attrs`, found 0}}
"func.func"() <{sym_name = "b", function_type = (i32) -> (), arg_attrs = []}> ({}) : () -> ()
// expected-error @below {{expected public, private or nested as the visibility, found "secret"}}
"func.func"() <{sym_name = "c", function_type = () -> (), sym_visibility = "secret"}> ({}) : () -> ()
// expected-error @below {{expected `private` on a function without a body}}
func.func @d()
// expected-error @below {{expected (i32) for the arguments of the entry block, found ()}}
"func.func"() <{sym_name = "e", function_type = (i32) -> ()}> ({ return }) : () -> ()

// -----

// expected-note @below {{the function is declared here}}
func.func @wrong_result(%a: i32) -> f32 {
  // expected-error @below {{expected (f32) for the function's results, found (i32)}}
  return %a : i32
}

func.func @wrong_terminator() {
  // expected-error @below {{expected `return` to end the function, found `te.yield`}}
  te.yield
}

func.func @return_in_loop() {
  tir.for %i : 4 {
    // expected-error @below {{expected `return` directly inside a function}}
    func.return
  }
  return
}

// -----

func.func @unbound(%x: !te.tensor<[n], f32>) {
  // expected-error @below {{no parameter binds the extent `m`; the parameters bind: n}}
  tir.for %i : m {
  }
  return
}

// expected-error @below {{no parameter binds the extent `m`; the parameters bind: none}}
func.func @product_of_extents(%x: !te.tensor<[m * n], f32>) {
  return
}

// -----

// expected-note @below {{the function is declared here}}
func.func private @callee(i32) -> i32
module @not_a_function {
}

func.func @calls(%a: i32, %x: f32) {
  // expected-error @below {{there is no function @calee; did you mean @callee?}}
  call @calee() : () -> ()
  // expected-error @below {{there is no function @absent}}
  call @absent() : () -> ()
  // expected-error @below {{expected @not_a_function to be a function, found `builtin.module`}}
  call @not_a_function() : () -> ()
  // expected-error @below {{expected (i32) for the arguments of @callee, found (f32)}}
  %0 = call @callee(%x) : (f32) -> i32
  // expected-error @below {{expected (i32) for the results of @callee, found (f32)}}
  %1 = call @callee(%a) : (i32) -> f32
  return
}

// -----

// expected-note @below {{the function is declared here}}
func.func private @same_length(!tir.buffer<[n], f32>, !tir.buffer<[n], f32>)
func.func private @counted(index {te.extent = "n"})

func.func @substituting_calls(%four: !tir.buffer<[4], f32>, %five: !tir.buffer<[5], f32>, %i: index) {
  // expected-error @below {{expected 2 arguments for @same_length, found 1}}
  tir.call @same_length(%four)
  // expected-error @below {{expected !tir.buffer<[n], f32> to give `n` of @same_length, found index}}
  tir.call @same_length(%i, %four)
  // expected-error @below {{expected (!tir.buffer<[4], f32>, !tir.buffer<[4], f32>) for the arguments of @same_length}}
  tir.call @same_length(%four, %five)
  // expected-error @below {{expected an expression of extents to give `n` of @counted, found index}}
  tir.call @counted(%i)
  return
}

// -----

// expected-error @below {{expected a name, as in `%x: f32`, for each parameter}}
func.func @unnamed(i32) {
  return
}

func.func @call_syntax(%a: i32) {
  // expected-error @below {{expected a function type, found i32}}
  call @f(%a) : i32
  // expected-error @below {{expected a type for each of 1 arguments, found 0}}
  call @f(%a) : () -> ()
  // expected-error @below {{expected a type for each of 2 operands, found 1}}
  return %a, %a : i32
}

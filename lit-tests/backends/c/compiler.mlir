// $CC may hold arguments, and its own choice of optimisation stands.
// RUN: rm -rf %t && mkdir -p %t/tmp
// RUN: env TMPDIR=%t/tmp CC="clang -O1 '-DUNUSED=a b'" terrace-run %s --target c --input 3 | FileCheck %s
// RUN: env TMPDIR=%t/tmp CC= terrace-run %s --target c --input 3 | FileCheck %s
// CHECK: i32 = 9

// RUN: not env TMPDIR=%t/tmp CC=no-such-compiler terrace-run %s --target c 2>&1 | FileCheck %s --check-prefix MISSING
// MISSING: error: cannot run the C compiler `no-such-compiler`: No such file or directory
// RUN: not env TMPDIR=%t/tmp CC='cc --no-such-flag' terrace-run %s --target c 2>&1 | FileCheck %s --check-prefix FAILS
// FAILS:      error: the C compiler `cc --no-such-flag` failed (exit status: 1):
// FAILS-NEXT: --no-such-flag
// RUN: not env TMPDIR=%t/tmp CC=true terrace-run %s --target c 2>&1 | FileCheck %s --check-prefix SILENT
// SILENT: error: the C compiler `true` wrote no output
// RUN: not env TMPDIR=%t/tmp CC="cc 'x" terrace-run %s --target c 2>&1 | FileCheck %s --check-prefix QUOTES
// QUOTES: error: expected a command with balanced quotes in $CC

// A failure leaves the output as it was, and source needs no compiler.
// RUN: echo kept > %t/out.o
// RUN: not env TMPDIR=%t/tmp CC=false terrace-compile %s --target c --emit object -o %t/out.o
// RUN: grep kept %t/out.o
// RUN: env CC=false terrace-compile %s --target c | grep __tvm_ffi_square

// RUN: env TMPDIR=%t/tmp terrace-compile %s --target c --emit asm | grep '^__tvm_ffi_square:'
// RUN: env TMPDIR=%t/tmp terrace-compile %s --target c --emit object | llvm-nm - | grep 'T __tvm_ffi_square'
// RUN: env TMPDIR=%t/tmp terrace-compile %s --target c --emit library -o %t/square.so
// RUN: llvm-nm --dynamic --defined-only %t/square.so | FileCheck %s --check-prefix LIBRARY --implicit-check-not terrace_alloc
// LIBRARY: T __tvm_ffi_square
// LIBRARY: {{[TW]}} terrace_last_error

// Nothing above has left a file behind.
// RUN: rmdir %t/tmp
func.func @square(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}

// RUN: terrace-compile %s --target llvm:x86-64-v3 | FileCheck %s --check-prefix SOURCE
// RUN: terrace-compile - --target llvm:x86-64-v4 --emit asm < %s | FileCheck %s --check-prefix WIDE
// RUN: terrace-compile %s --target llvm:cortex-a76 --emit object -o %t.o
// RUN: llvm-objdump -dt %t.o | FileCheck %s --check-prefix OBJECT

// SOURCE: target triple = "x86_64-unknown-linux-gnu"
// SOURCE: fadd <16 x float>
// SOURCE: define i32 @__tvm_ffi_double(ptr %handle, ptr %arguments, i32 %count, ptr %result)
// SOURCE: "target-cpu"="x86-64-v3"
// WIDE:   vaddps %zmm
// OBJECT: file format elf64-littleaarch64
// OBJECT: g F .text {{.*}} __tvm_ffi_double
// OBJECT: fadd v{{[0-9]+}}.4s

// Lowered text compiles and runs too.
// RUN: terrace-opt %s --target llvm --lower > %t.mlir
// RUN: terrace-run %t.mlir --check

// RUN: sh -c 'terrace-compile %s --target interp; echo exit $?' 2>&1 | FileCheck %s --check-prefix INTERP
// INTERP: the interp target has no source
// INTERP: exit 2
// RUN: sh -c 'terrace-compile %s --target llvm:z80; echo exit $?' 2>&1 | FileCheck %s --check-prefix UNKNOWN
// UNKNOWN: unknown CPU 'z80': expected one of x86-64, {{.*}}cortex-a76
// UNKNOWN: exit 2

// A failure leaves the output as it was.
// RUN: echo kept > %t.ll
// RUN: echo 'module {}' | not terrace-compile - -o %t.ll 2>&1 | FileCheck %s --check-prefix EMPTY
// RUN: grep kept %t.ll
// EMPTY: error: expected a public function to compile, found none

// RUN: terrace-compile --help | FileCheck %s --check-prefix HELP
// HELP: Examples:
func.func @double(%a: !tir.buffer<[16], f32>) {
  tir.for vector %i : 16 {
    %x = tir.load %a[%i]
    %y = arith.addf %x, %x : f32
    tir.store %y, %a[%i]
  }
  return
}

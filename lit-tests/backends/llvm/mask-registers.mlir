// With AVX-512VL, LLVM 22.1 turns the sign mask here into a `vmovmskpd` and then reads the mask
// register that it no longer sets. Code with such an instruction is made again without that extension.
// RUN: terrace-compile %s --target llvm:x86-64-v4 --emit asm | FileCheck %s --implicit-check-not movmsk
// RUN: terrace-run %s --check --input '[-1.5,-1.5,1.5,1.5]' | FileCheck %s --check-prefix RESULT

// CHECK: kernel.convert:
// RESULT: = [0, 0, 1, 1]
func.func @convert(%a: !tir.buffer<[4], bf16>, %b: !tir.buffer<[4], i65>) {
  %x = tir.vload %a[0] : vector<4xbf16>
  %y = arith.fptoui %x : vector<4xbf16> to vector<4xi65>
  tir.vstore %y, %b[0]
  return
}

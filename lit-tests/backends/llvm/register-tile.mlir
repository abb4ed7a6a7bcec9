// A tile that is accessed with constant indices lives in registers: the inner loop of a 6x16
// product is twelve multiply-adds, and never touches the stack.
// RUN: terrace-compile %s --target llvm:x86-64-v3 --emit asm | FileCheck %s
// RUN: terrace-compile %s --target llvm:cortex-a76 --emit asm | FileCheck %s --check-prefix NEON
// RUN: terrace-compile %s --target llvm:x86-64-v3 | FileCheck %s --check-prefix SOURCE --implicit-check-not alloca
// RUN: terrace-run %s --dim k=37,n=16 --check
// RUN: terrace-run %s --dim k=0,n=11 --check
// RUN: terrace-run %s --dim k=5,n=3 --check

// CHECK:          # %for.k
// CHECK-COUNT-12: vfmadd231ps {{.*}}%ymm
// CHECK-NOT:      vfmadd
// CHECK:          jne

// RUN: terrace-compile %s --target llvm:x86-64-v3 --emit asm | FileCheck %s --check-prefix STACK
// STACK:     # %for.k
// STACK-NOT: {{%rsp|vmovaps %ymm}}
// STACK:     jne

// NEON:          // %for.k
// NEON-COUNT-24: fmla v{{[0-9]+}}.4s

// SOURCE: define internal i32 @kernel.tile(ptr noalias %a, ptr noalias %b, ptr noalias %c, i64 %k, i64 %n)
// SOURCE: phi <8 x float>
// SOURCE: call <8 x float> @llvm.fma.v8f32
// SOURCE: @llvm.masked.store.v8f32
func.func @tile(%a: !tir.buffer<[k, 6], f32>, %b: !tir.buffer<[k, 16], f32>, %c: !tir.buffer<[6, n], f32>) {
  %sums = tir.alloc : !tir.buffer<[6, 16], f32, scope = local>
  %zero = arith.constant 0.0 : f32
  tir.for unroll %i : 6 {
    tir.for unroll %half : 2 {
      tir.for vector %lane : 8 {
        tir.store %zero, %sums[%i, 8 * %half + %lane]
      }
    }
  }
  tir.for %k : k {
    tir.for unroll %i : 6 {
      tir.for unroll %half : 2 {
        tir.for vector %lane : 8 {
          %x = tir.load %a[%k, %i]
          %y = tir.load %b[%k, 8 * %half + %lane]
          %sum = tir.load %sums[%i, 8 * %half + %lane]
          %next = math.fma %x, %y, %sum : f32
          tir.store %next, %sums[%i, 8 * %half + %lane]
        }
      }
    }
  }
  tir.for unroll %i : 6 {
    tir.for unroll %half : 2 {
      tir.for vector %lane : 8 {
        tir.if [8 * %half + %lane < n] {
          %sum = tir.load %sums[%i, 8 * %half + %lane]
          tir.store %sum, %c[%i, 8 * %half + %lane]
        }
      }
    }
  }
  return
}

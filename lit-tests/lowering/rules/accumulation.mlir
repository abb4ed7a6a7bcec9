// A product that continues from what its buffer holds gets the same tiles as one that starts afresh.

// RUN: terrace-opt %s --target llvm:x86-64-v3 --apply-schedule=auto 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='cannot schedule'
// DEFINE: %{check} = terrace-run %s --check --bounds-checks --entry
// RUN: %{check} adds --dim m=13 --dim k=9 --dim n=70
// RUN: %{check} adds --dim m=2 --dim k=0 --dim n=3
// RUN: %{check} doubles_first --dim m=13 --dim k=9 --dim n=70

// CHECK-LABEL: @adds
// CHECK: tir.block "c_partial_local"
func.func @adds(%a: !tir.buffer<[m, k], f32>, %b: !tir.buffer<[k, n], f32>, %c: !tir.buffer<[m, n], f32>) {
  tir.for %i : m {
    tir.for %j : n {
      tir.for %k : k {
        tir.block "c" [%vi = %i, %vj = %j] reduce [%vk = %k] {
          %x = tir.load %a[%vi, %vk]
          %y = tir.load %b[%vk, %vj]
          %so_far = tir.load %c[%vi, %vj]
          %term = arith.mulf %x, %y : f32
          %sum = arith.addf %so_far, %term : f32
          tir.store %sum, %c[%vi, %vj]
        }
      }
    }
  }
  return
}

// CHECK-LABEL: @doubles_first
// CHECK: tir.block "c_partial_local"
func.func @doubles_first(%a: !tir.buffer<[m, k], i32>, %b: !tir.buffer<[k, n], i32>, %c: !tir.buffer<[m, n], i32>) {
  tir.for %i : m {
    tir.for %j : n {
      tir.for %k : k {
        tir.block "c" [%vi = %i, %vj = %j] reduce [%vk = %k] {
          tir.init {
            %old = tir.load %c[%vi, %vj]
            %twice = arith.addi %old, %old : i32
            tir.store %twice, %c[%vi, %vj]
          }
          %x = tir.load %a[%vi, %vk]
          %y = tir.load %b[%vk, %vj]
          %so_far = tir.load %c[%vi, %vj]
          %term = arith.muli %x, %y : i32
          %sum = arith.addi %so_far, %term : i32
          tir.store %sum, %c[%vi, %vj]
        }
      }
    }
  }
  return
}

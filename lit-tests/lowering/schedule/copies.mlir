// RUN: split-file %s %t
// RUN: terrace-opt %t/repeated.mlir --apply-schedule=s --check-each --dim m=4 | FileCheck %s --check-prefix=REPEATED --implicit-check-not=fetch
// RUN: terrace-opt %t/empty.mlir --apply-schedule=s --check-each | terrace-opt | FileCheck %s --check-prefix=EMPTY

//--- repeated.mlir
// The guard chooses the iteration that writes each element. The result has no contents to fetch.
// REPEATED: tir.block "y_local" {{.*}} where
func.func @f(%x: !te.tensor<[m], i32>) -> !te.tensor<[m], i32> {
  %t = te.compute "t" [%i : m] : i32 {
    %a = te.read %x[%i]
    te.yield %a
  }
  %y = te.compute "y" [%j : m] : i32 {
    %a = te.read %t[%j]
    te.yield %a
  }
  return %y : !te.tensor<[m], i32>
}

sched.sequence @s for @f {
  %t = sched.block "t"
  %y = sched.block "y"
  %i = sched.loops %t
  %io, %ii = sched.split %i by [m + 1]
  sched.reverse_compute_at %y, %io
  %back = sched.cache_write %y
}

//--- empty.mlir
// EMPTY: %a_reindexed = tir.alloc : !tir.buffer<[0], f32>
func.func @f(%a: !tir.buffer<[4], f32>, %b: !tir.buffer<[4], f32>) {
  tir.for %i : 3 to 1 {
    tir.block "copy" [%vi = %i] {
      %x = tir.load %a[%vi]
      tir.store %x, %b[%vi]
    }
  }
  return
}

sched.sequence @s for @f {
  %copy = sched.block "copy"
  %reindexed = sched.reindex %copy, "a"
}

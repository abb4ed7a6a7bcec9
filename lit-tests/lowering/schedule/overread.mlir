// A copy of a box may read elements of a temporary that nothing wrote. It says so on the allocation.
// RUN: terrace-opt %s --target llvm --apply-schedule=holes | FileCheck %s --check-prefix=HOLES
// RUN: terrace-opt %s --target llvm --apply-schedule=dense | FileCheck %s --implicit-check-not=overread --check-prefix=DENSE
// RUN: terrace-opt %s --target llvm --apply-schedule=unit | FileCheck %s --implicit-check-not=fetch --check-prefix=UNIT
// RUN: not terrace-opt %s --target llvm --apply-schedule=inlined 2>&1 | FileCheck %s --check-prefix=INLINED
// RUN: terrace-run %s --target interp --schedule holes --input '[[1,2],[3,4]]' | FileCheck %s
// RUN: terrace-run %s --target interp --schedule unit --input '[[1,2],[3,4]]' | FileCheck %s

// CHECK: {{\[+}}2, 8{{[][, ]+}}18, 32]
func.func @f(%x: !te.tensor<[2, 2], i32>) -> !te.tensor<[2, 2], i32> {
  %t = te.compute "square" [%i : 2, %j : 2] : i32 {
    %a = te.read %x[%i, %j]
    %b = arith.muli %a, %a : i32
    te.yield %b
  }
  %y = te.compute "double" [%i : 2, %j : 2] : i32 {
    %a = te.read %t[%i, %j]
    %b = arith.addi %a, %a : i32
    te.yield %b
  }
  return %y : !te.tensor<[2, 2], i32>
}

// HOLES: %t = tir.alloc overread : !tir.buffer<[2, 3], i32>
sched.sequence @holes for @f {
  %double = sched.block "double"
  sched.transform_layout %double, "t" [i, j] to [i, i + j]
  %copy = sched.cache_read %double, "t"
}

// DENSE: tir.block "t_local"
sched.sequence @dense for @f {
  %double = sched.block "double"
  %copy = sched.cache_read %double, "t"
}

// A loop that only repeats the block is no reason to fetch a result that is not written yet.
// UNIT: tir.block "double_local"
sched.sequence @unit for @f {
  %double = sched.block "double"
  %i, %j = sched.loops %double
  %first = sched.cache_write %double
  %io, %ii = sched.split %i by [2]
  sched.reverse_compute_at %first, %io
  %second = sched.cache_write %first
}

sched.sequence @inlined for @f {
  %square = sched.block "square"
  %double = sched.block "double"
  sched.transform_layout %double, "t" [i, j] to [i, i + j]
  %copy = sched.cache_read %double, "t"
  // INLINED: error: a copy may read more of %t than is written
  sched.reverse_compute_inline %copy
}

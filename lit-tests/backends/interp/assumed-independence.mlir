// DEFINE: %{run} = terrace-run %s --target interp --entry

// RUN: %{run} permute --input '[2,0,1]' | FileCheck %s --check-prefix HOLDS
// HOLDS: %out: index[3] = [1, 2, 0]
// RUN: not %{run} permute --input '[2,0,2]' 2>&1 | FileCheck %s --check-prefix WRITES
// WRITES: error: the loop %i is marked `assume_independent`, but %out[%j] is written at %i = 0 and %out[%j] is written at %i = 2, and both are element [2]
func.func @permute(%to: !tir.buffer<[n], index>, %out: !tir.buffer<[n], index>) {
  tir.for parallel %i : n assume_independent {
    // A buffer made inside an iteration is its own.
    %scratch = tir.alloc : !tir.buffer<[], index>
    tir.store %i, %scratch[]
    %value = tir.load %scratch[]
    %j = tir.load %to[%i]
    tir.store %value, %out[%j]
  }
  return
}

// Each run of the inner loop makes a claim of its own.
// RUN: %{run} shift --input '[1,2,3,4]' --input 2 | FileCheck %s --check-prefix APART
// APART: %a: i32[4] = [3, 4, 3, 4]
// RUN: not %{run} shift --input '[1,2,3,4]' --input 1 2>&1 | FileCheck %s --check-prefix READ
// READ: error: the loop %i is marked `assume_independent`, but %a[%by + %i] is read at %i = 0 and %a[%i] is written at %i = 1, and both are element [1]
// READ: tir.load %a[%i + %by]
// READ-NEXT: is read at %i = 0
// READ-NEXT: tir.store %x, %a[%i]
// READ-NEXT: is written at %i = 1
func.func @shift(%a: !tir.buffer<[4], i32>, %by: index) {
  tir.for %again : 2 {
    tir.for vector %i : 2 assume_independent {
      %x = tir.load %a[%i + %by]
      tir.store %x, %a[%i]
    }
  }
  return
}

// Instances that differ only in a reduce axis may share elements.
// RUN: %{run} bins --input '[[1,2],[3,4]]' --input '[1,0]' | FileCheck %s --check-prefix BINS
// BINS: %out: i32[2] = [7, 3]
// RUN: not %{run} bins --input '[[1,2],[3,4]]' --input '[1,1]' 2>&1 | FileCheck %s --check-prefix BLOCK
// BLOCK: error: the block "bins" is marked `assume_independent`, but %out[%bin] is written at %i = 0 and %out[%bin] is read at %i = 1
func.func @bins(%a: !tir.buffer<[2, 2], i32>, %to: !tir.buffer<[2], index>, %out: !tir.buffer<[2], i32>) {
  tir.for %column : 2 {
    tir.for %row : 2 {
      tir.block "bins" [%i = %row] reduce [%k = %column] assume_independent {
        %bin = tir.load %to[%i]
        %so_far = tir.load %out[%bin]
        %term = tir.load %a[%i, %k]
        %sum = arith.addi %so_far, %term : i32
        tir.store %sum, %out[%bin]
      }
    }
  }
  return
}

// RUN: %as-kernels %s opencl --dim n=5 --dim m=150 2>&1 | FileCheck %s --check-prefixes CHECK,TREE --implicit-check-not=warning --implicit-check-not=shuffle_xor
// RUN: %as-kernels %s cuda --dim n=5 --dim m=150 2>&1 | FileCheck %s --check-prefixes CHECK,WARP --implicit-check-not=warning

// Softmax in one kernel, with a warp for each of four rows. Each thread keeps its row's statistics.
// CHECK-LABEL: func.func @softmax
// CHECK: simt.launch {{.*}} threads [%thread : 128,
// CHECK-NOT: simt.launch
// TREE: scope = shared
// WARP-NOT: {{scope = shared|simt.barrier}}
// WARP-COUNT-10: simt.shuffle_xor
// WARP-NOT: simt.
func.func @softmax(%x: !tir.buffer<[n, m], f32>, %out: !tir.buffer<[n, m], f32>) {
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  tir.for block_x %bx : n ceildiv 4 {
    %peak = tir.alloc : !tir.buffer<[n], f32, scope = local>
    %total = tir.alloc : !tir.buffer<[n], f32, scope = local>
    tir.for thread_y %y : 4 { tir.for %ko : m ceildiv 32 { tir.for thread_x %t : 32 {
      tir.block "peak" [%i = %bx * 4 + %y] reduce [%k = %ko * 32 + %t] where [%bx * 4 + %y < n, %ko * 32 + %t < m] {
        tir.init { tir.store %lowest, %peak[%i] }
        %e = tir.load %x[%i, %k]
        %so_far = tir.load %peak[%i]
        %greater = arith.maximumf %so_far, %e : f32
        tir.store %greater, %peak[%i]
      }
    } } }
    tir.for thread_y %y : 4 { tir.for thread_x %t : 32 { tir.for %ko : m ceildiv 32 {
      tir.block "total" [%i = %bx * 4 + %y] reduce [%k = %ko * 32 + %t] where [%bx * 4 + %y < n, %ko * 32 + %t < m] {
        tir.init { tir.store %zero, %total[%i] }
        %e = tir.load %x[%i, %k]
        %top = tir.load %peak[%i]
        %shifted = arith.subf %e, %top : f32
        %term = math.exp %shifted : f32
        %so_far = tir.load %total[%i]
        %sum = arith.addf %so_far, %term : f32
        tir.store %sum, %total[%i]
      }
    } } }
    tir.for thread_y %y : 4 { tir.for %ko : m ceildiv 32 { tir.for thread_x %t : 32 {
      tir.block "scale" [%i = %bx * 4 + %y, %j = %ko * 32 + %t] where [%bx * 4 + %y < n, %ko * 32 + %t < m] {
        %e = tir.load %x[%i, %j]
        %top = tir.load %peak[%i]
        %sum = tir.load %total[%i]
        %shifted = arith.subf %e, %top : f32
        %term = math.exp %shifted : f32
        %share = arith.divf %term, %sum : f32
        tir.store %share, %out[%i, %j]
      }
    } } }
  }
  return
}

// Two updates at once over a symbolic number of threads, from a start that is no identity. The four
// warps meet once.
// CHECK-LABEL: func.func @two_at_once
// CHECK: simt.launch {{.*}} threads [%thread : 128,
// WARP-NOT: simt.barrier
// WARP-COUNT-10: simt.shuffle_xor
// WARP: simt.barrier
// WARP-NOT: simt.
func.func @two_at_once(%x: !tir.buffer<[n, m], i32>, %sums: !tir.buffer<[n], i32>, %least: !tir.buffer<[n], i32>) {
  %ten = arith.constant 10 : i32
  tir.for block_x %bx : n { tir.for thread_x %t : m {
    tir.block "both" [%i = %bx] reduce [%k = %t] {
      tir.init {
        tir.store %ten, %sums[%i]
        tir.store %ten, %least[%i]
      }
      %e = tir.load %x[%i, %k]
      %so_far = tir.load %sums[%i]
      %sum = arith.addi %so_far, %e : i32
      tir.store %sum, %sums[%i]
      %low = tir.load %least[%i]
      %lower = arith.minsi %low, %e : i32
      tir.store %lower, %least[%i]
    }
  } }
  return
}

// Across two axes, whose 32 x 20 threads are more than the generic device has.
// CHECK-LABEL: func.func @two_axes
// TREE: threads [%thread : 160,
// WARP: threads [%thread : 640,
func.func @two_axes(%x: !tir.buffer<[20, 32], i64>, %out: !tir.buffer<[], i64>) {
  tir.for thread_y %y : 20 { tir.for thread_x %t : 32 {
    tir.block "all" reduce [%j = %y, %k = %t] {
      %e = tir.load %x[%j, %k]
      %so_far = tir.load %out[]
      %sum = arith.addi %so_far, %e : i64
      tir.store %sum, %out[]
    }
  } }
  return
}

// Down the columns, with the spatial loops inside.
// CHECK-LABEL: func.func @columns
// WARP: simt.shuffle_xor %{{.*}}, 16
// WARP: simt.shuffle_xor %{{.*}}, 8
func.func @columns(%x: !tir.buffer<[4, 16], i32>, %out: !tir.buffer<[16], i32>) {
  tir.for thread_y %y : 4 { tir.for thread_x %t : 8 { tir.for %p : 2 {
    tir.block "down" [%i = %t * 2 + %p] reduce [%k = %y] {
      %e = tir.load %x[%k, %i]
      %so_far = tir.load %out[%i]
      %sum = arith.addi %so_far, %e : i32
      tir.store %sum, %out[%i]
    }
  } } }
  return
}

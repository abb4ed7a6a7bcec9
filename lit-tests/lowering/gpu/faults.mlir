// Barriers, launches and empty shapes, by their values.
// RUN: %as-kernels %s opencl > %t.opencl
// RUN: %as-kernels %s cuda > %t.cuda
// RUN: FileCheck %s --check-prefix SHAPE < %t.cuda
// DEFINE: %{entry} =
// DEFINE: %{check} = terrace-run %t.opencl --target interp --entry %{entry} > %t.out && \
// DEFINE:   terrace-run %t.cuda --target interp --entry %{entry} | diff - %t.out && \
// DEFINE:   terrace-run %s --target opencl --schedule none --entry %{entry} | diff - %t.out && \
// DEFINE:   FileCheck %s < %t.out --check-prefix

// REDEFINE: %{entry} = reverse --input 3
// RUN: %{check} REVERSE
// REVERSE: %out: index[64] = [65, 64, 63, {{.*}}3, 2]
// SHAPE-LABEL: func.func @reverse
// SHAPE: simt.launch {{.*}} blocks [%bx : 1, %by : 1, %bz : 1] threads [%thread : 64,
// SHAPE: tir.for %round
// SHAPE: simt.barrier
// SHAPE: tir.store %{{.*}}, %s[
// SHAPE-NEXT: simt.barrier
func.func @reverse(%rounds: index, %out: !tir.buffer<[64], index>) {
  %s = tir.alloc : !tir.buffer<[64], index, scope = shared>
  tir.for %round : %rounds {
    tir.for thread_x %t : 64 {
      %e = tir.index %t + %round
      tir.store %e, %s[%t]
    }
    tir.for thread_x %t : 64 {
      %e = tir.load %s[63 - %t]
      tir.store %e, %out[%t]
    }
  }
  return
}

// REDEFINE: %{entry} = sum_48
// RUN: %{check} SUM
// SUM: %out: index = 1176
func.func @sum_48(%out: !tir.buffer<[], index>) {
  %zero = arith.constant 0 : index
  tir.for thread_x %t : 64 {
    tir.block "sum" reduce [%k = %t] where [%t < 48] {
      tir.init { tir.store %zero, %out[] }
      %term = tir.index %k + 1
      %so_far = tir.load %out[]
      %sum = arith.addi %so_far, %term : index
      tir.store %sum, %out[]
    }
  }
  return
}

// REDEFINE: %{entry} = tall_grid
// RUN: %{check} TALL
// TALL: %out: index[65536] = [0, 1, 2, {{.*}}65534, 65535]
// SHAPE-LABEL: func.func @tall_grid
// SHAPE: tir.for %y_slice : 2
// SHAPE: simt.launch {{.*}} blocks [%bx : 1, %y : min({{.*}}65535{{.*}}), %bz : 1]
func.func @tall_grid(%out: !tir.buffer<[65536], index>) {
  tir.for block_y %y : 65536 {
    tir.store %y, %out[%y]
  }
  return
}

// REDEFINE: %{entry} = wide_block
// RUN: %{check} WIDE
// WIDE: %out: index[2048] = [0, 1, 2, {{.*}}2046, 2047]
// SHAPE-LABEL: func.func @wide_block
// SHAPE: threads [%thread : 1024,
func.func @wide_block(%out: !tir.buffer<[2048], index>) {
  tir.for thread_x %t : 2048 {
    tir.store %t, %out[%t]
  }
  return
}

// REDEFINE: %{entry} = product --dim n=2 --dim m=0
// RUN: %{check} ZEROS
// ZEROS: %c: i32[2, 3] = [ [0, 0, 0], [0, 0, 0] ]
// REDEFINE: %{entry} = product --dim n=0 --dim m=4
// RUN: %{check} EMPTY
// EMPTY: %c: i32[0, 3]
func.func @product(%a: !tir.buffer<[n, m], i32>, %b: !tir.buffer<[m, 3], i32>, %c: !tir.buffer<[n, 3], i32>) {
  %zero = arith.constant 0 : i32
  tir.for block_x %bx : n { tir.for thread_y %y : 3 { tir.for thread_x %t : m {
    tir.block "product" [%i = %bx, %j = %y] reduce [%k = %t] {
      tir.init { tir.store %zero, %c[%i, %j] }
      %left = tir.load %a[%i, %k]
      %right = tir.load %b[%k, %j]
      %term = arith.muli %left, %right : i32
      %so_far = tir.load %c[%i, %j]
      %sum = arith.addi %so_far, %term : i32
      tir.store %sum, %c[%i, %j]
    }
  } } }
  return
}

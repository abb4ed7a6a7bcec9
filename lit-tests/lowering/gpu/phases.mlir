// Thread loops as phases of a block, with a tile of accumulators that becomes each thread's registers.
// RUN: terrace-opt %s --target opencl --check-each --dim n=37 --lower-blocks --canonicalize --form-launches --canonicalize --simplify-indices 2>&1 | FileCheck %s --implicit-check-not=warning --implicit-check-not=simt.barrier
// RUN: %as-kernels %s cuda --dim n=37 2>&1 | FileCheck %s --check-prefix LOWERED --implicit-check-not=warning

// CHECK-LABEL: func.func @matmul
// CHECK: simt.launch "matmul_c" blocks [%bx : 2, %by : {{.*}}, %bz : 1] threads [%thread : 16, %ty : 1, %tz : 1]
// CHECK-DAG: %tile = tir.alloc : !tir.buffer<[16, 8], f32, scope = shared>
// CHECK-DAG: %acc = tir.alloc : !tir.buffer<[4, 4], f32, scope = local>
// CHECK: tir.for %ko : 3
// CHECK-NEXT: %next = tir.alloc : !tir.buffer<[2, 4], f32, scope = local>
// The loads from main memory are under way while the block waits.
// CHECK: tir.store %{{.*}}, %next[%r{{.*}}, %l{{.*}}]
// CHECK: simt.barrier
// CHECK: tir.store %{{.*}}, %tile[
// CHECK: simt.barrier
// CHECK: tir.for %ki : 8
// CHECK: tir.store %{{.*}}, %acc[%v{{.*}} * 2 + %i{{.*}}, %j{{.*}}]

// LOWERED: simt.launch
// LOWERED: tir.vload %a_flat
// LOWERED: math.fma {{.*}} : vector<4xf32>
func.func @matmul(%a: !tir.buffer<[n, 24], f32>, %b: !tir.buffer<[24, 32], f32>, %c: !tir.buffer<[n, 32], f32>) {
  %zero = arith.constant 0.0 : f32
  tir.for block_y %by : n ceildiv 16 {
    tir.for block_x %bx : 2 {
      %acc = tir.alloc : !tir.buffer<[16, 16], f32, scope = local>
      tir.for vthread %v : 2 { tir.for thread_y %y : 4 { tir.for thread_x %x : 4 {
        tir.for unroll %i : 2 { tir.for vector %j : 4 {
          tir.store %zero, %acc[%v * 8 + %y * 2 + %i, %x * 4 + %j]
        } }
      } } }
      tir.for %ko : 3 {
        %next = tir.alloc : !tir.buffer<[16, 8], f32, scope = local>
        %tile = tir.alloc : !tir.buffer<[16, 8], f32, scope = shared>
        tir.for unroll %r : 2 { tir.for thread_x %t : 16 { tir.for vector %l : 4 {
          %row = tir.index (%r * 64 + %t * 4 + %l) floordiv 8
          %column = tir.index (%r * 64 + %t * 4 + %l) mod 8
          %e = tir.load %a[%by * 16 + %row, %ko * 8 + %column] if [%by * 16 + %row < n] else %zero
          tir.store %e, %next[%row, %column]
        } } }
        tir.for unroll %r : 2 { tir.for thread_x %t : 16 { tir.for vector %l : 4 {
          %row = tir.index (%r * 64 + %t * 4 + %l) floordiv 8
          %column = tir.index (%r * 64 + %t * 4 + %l) mod 8
          %e = tir.load %next[%row, %column]
          tir.store %e, %tile[%row, %column]
        } } }
        tir.for %ki : 8 { tir.for vthread %v : 2 { tir.for thread_y %y : 4 { tir.for thread_x %x : 4 {
          tir.for unroll %i : 2 { tir.for vector %j : 4 {
            tir.block "product" [%p = %v * 8 + %y * 2 + %i, %q = %x * 4 + %j] reduce [%k = %ko * 8 + %ki] {
              %left = tir.load %tile[%p, %ki]
              %right = tir.load %b[%k, %bx * 16 + %q]
              %term = arith.mulf %left, %right : f32
              %so_far = tir.load %acc[%p, %q]
              %sum = arith.addf %so_far, %term : f32
              tir.store %sum, %acc[%p, %q]
            }
          } }
        } } } }
      }
      tir.for vthread %v : 2 { tir.for thread_y %y : 4 { tir.for thread_x %x : 4 {
        tir.for unroll %i : 2 { tir.for vector %j : 4 {
          tir.if [%by * 16 + %v * 8 + %y * 2 + %i < n] {
            %sum = tir.load %acc[%v * 8 + %y * 2 + %i, %x * 4 + %j]
            tir.store %sum, %c[%by * 16 + %v * 8 + %y * 2 + %i, %bx * 16 + %x * 4 + %j]
          }
        } }
      } } }
    }
  }
  return
}

// Code between the phases runs in one thread, and main memory needs barriers too.
// CHECK-LABEL: func.func @between
// CHECK: tir.if [%thread < 1]
// CHECK-NEXT: tir.load %a[%bx, 0]
// CHECK: simt.barrier
// CHECK: tir.store %{{.*}}, %out[%bx, %thread]
func.func @between(%a: !tir.buffer<[n, 8], i32>, %out: !tir.buffer<[n, 8], i32>) {
  tir.for block_x %bx : n {
    %first = tir.load %a[%bx, 0]
    %twice = arith.addi %first, %first : i32
    tir.store %twice, %a[%bx, 0]
    tir.for thread_x %t : 8 {
      %e = tir.load %a[%bx, 7 - %t]
      tir.store %e, %out[%bx, %t]
    }
  }
  return
}

// Two buffers that alternate need one barrier in each round.
// CHECK-LABEL: func.func @double_buffered
// CHECK: simt.barrier
func.func @double_buffered(%a: !tir.buffer<[n, 8], i32>, %out: !tir.buffer<[n, 8], i32>) {
  %s = tir.alloc : !tir.buffer<[2, 8], i32, scope = shared>
  tir.for %round : n {
    tir.for thread_x %t : 8 {
      %e = tir.load %a[%round, %t]
      tir.store %e, %s[%round mod 2, %t]
    }
    tir.for thread_x %t : 8 {
      %e = tir.load %s[%round mod 2, 7 - %t]
      tir.store %e, %out[%round, %t]
    }
  }
  return
}

// The guard of a row is cut in two, and what was loaded under it crosses the barrier.
// CHECK-LABEL: func.func @guarded_rows
// CHECK: tir.if [{{.*}}] -> (i32)
// CHECK: simt.barrier
// CHECK-NEXT: tir.if
func.func @guarded_rows(%a: !tir.buffer<[n, 8], i32>, %out: !tir.buffer<[n, 8], i32>) {
  tir.for block_x %bx : n ceildiv 4 {
    tir.for thread_y %y : 4 {
      tir.if [%bx * 4 + %y < n] {
        %s = tir.alloc : !tir.buffer<[8], i32, scope = shared>
        %first = tir.load %a[%bx * 4 + %y, 0]
        tir.for thread_x %t : 8 {
          %e = tir.load %a[%bx * 4 + %y, %t]
          tir.store %e, %s[%t]
        }
        tir.for thread_x %t : 8 {
          %e = tir.load %s[7 - %t]
          %sum = arith.addi %e, %first : i32
          tir.store %sum, %out[%bx * 4 + %y, %t]
        }
      }
    }
  }
  return
}

// A buffer takes the place of one that is dead, after a barrier.
// CHECK-LABEL: func.func @reuse
// CHECK: %pool = tir.alloc : !tir.buffer<[256], i32, scope = shared>
// CHECK-COUNT-3: simt.barrier
func.func @reuse(%a: !tir.buffer<[2, 256], i32>) {
  tir.for block_x %bx : 1 {
    %first = tir.alloc : !tir.buffer<[256], i32, scope = shared>
    %second = tir.alloc : !tir.buffer<[256], i32, scope = shared>
    tir.for thread_x %t : 256 {
      %e = tir.load %a[0, %t]
      tir.store %e, %first[%t]
    }
    tir.for thread_x %t : 256 {
      %e = tir.load %first[255 - %t]
      tir.store %e, %a[0, %t]
    }
    tir.for thread_x %t : 256 {
      %e = tir.load %a[1, %t]
      tir.store %e, %second[%t]
    }
    tir.for thread_x %t : 256 {
      %e = tir.load %second[255 - %t]
      tir.store %e, %a[1, %t]
    }
  }
  return
}

// A temporary of symbolic size gets main memory, a row for each block.
// CHECK-LABEL: func.func @long_rows
// CHECK: tir.alloc : !tir.buffer<[n, m], i32>
// CHECK-NEXT: simt.launch {{.*}} threads [%thread : 128,
// CHECK: tir.for %t_round :
// CHECK: simt.barrier
func.func @long_rows(%a: !tir.buffer<[n, m], i32>) {
  tir.for block_x %bx : n {
    %row = tir.alloc : !tir.buffer<[m], i32>
    tir.for thread_x %t : m {
      %e = tir.load %a[%bx, %t]
      tir.store %e, %row[%t]
    }
    tir.for thread_x %t : m {
      %e = tir.load %row[m - 1 - %t]
      tir.store %e, %a[%bx, %t]
    }
  }
  return
}

// CHECK-LABEL: func.func @parallel
// CHECK: simt.launch {{.*}} threads [%thread : 128,
func.func @parallel(%a: !tir.buffer<[n], index>) {
  tir.for parallel %i : 1 to n {
    tir.store %i, %a[%i]
  }
  return
}

// One nest of thread loops around everything, with a fetch that is bound to the same axis again.
// RUN: terrace-opt %s --target opencl --check-each --dim n=19 --form-launches --canonicalize --simplify-indices 2>&1 | FileCheck %s --implicit-check-not=warning --implicit-check-not=simt.barrier
// RUN: %as-kernels %s cuda --dim n=19 > /dev/null

// CHECK: simt.launch "matvec_out" {{.*}} threads [%thread : 8,
// CHECK-DAG: %tile = tir.alloc : !tir.buffer<[12], i32, scope = shared>
// CHECK-DAG: %acc = tir.alloc : !tir.buffer<[2, 1], i32, scope = local>
// CHECK: tir.for %ko : 3
// CHECK: simt.barrier
// CHECK: tir.store %{{.*}}, %tile[
// CHECK: simt.barrier
// The virtual threads are interleaved inside the serial loops.
// CHECK-NEXT: tir.for %ki : 12
// CHECK-NEXT: tir.for unroll %v{{.*}} : 2
func.func @matvec(%a: !tir.buffer<[n, 36], i32>, %x: !tir.buffer<[36], i32>, %out: !tir.buffer<[n], i32>) {
  %zero = arith.constant 0 : i32
  tir.for block_x %bx : n ceildiv 16 {
    tir.for vthread %v : 2 {
      tir.for thread_x %t : 8 {
        %row = tir.index %bx * 16 + %v * 8 + %t
        %bias = tir.load %a[%row, 0] if [%row < n] else %zero
        %acc = tir.alloc : !tir.buffer<[], i32, scope = local>
        tir.store %zero, %acc[]
        tir.for %ko : 3 {
          %tile = tir.alloc : !tir.buffer<[12], i32, scope = shared>
          tir.for %r : 2 {
            tir.for thread_x %f : 8 {
              tir.if [%r * 8 + %f < 12] {
                %e = tir.load %x[%ko * 12 + %r * 8 + %f]
                tir.store %e, %tile[%r * 8 + %f]
              }
            }
          }
          tir.for %ki : 12 {
            %left = tir.load %a[%row, %ko * 12 + %ki] if [%row < n] else %zero
            %right = tir.load %tile[%ki]
            %term = arith.muli %left, %right : i32
            %so_far = tir.load %acc[]
            %sum = arith.addi %so_far, %term : i32
            tir.store %sum, %acc[]
          }
        }
        tir.if [%row < n] {
          %sum = tir.load %acc[]
          %biased = arith.addi %sum, %bias : i32
          tir.store %biased, %out[%row]
        }
      }
    }
  }
  return
}

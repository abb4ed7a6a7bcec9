// RUN: terrace-opt %s --target interp:x86-64-v3 --lower | FileCheck %s
// RUN: %each-step %s --random exact --dim m=25,n=35,k=19
// RUN: %each-step %s --random exact --dim m=2,n=3,k=0
// RUN: %each-step %s --input '[[1,2],[3,4]]' --input '[[5,6],[-7,1]]' | FileCheck %s --check-prefix=RESULT

// max(a b^T, 0), scheduled with packed operands and a register tile.
// RESULT: f32[2, 2] = [ [17, 0], [39, 0] ]

// Whole tiles of b are transposed in registers.
// CHECK:          tir.if [%jc * 32 + %jr * 16 < n - 15, %kc * 16 + %po * 8 < k - 7] {
// CHECK-COUNT-16:   tir.vload %b_flat[{{.*}}] : vector<8xf16>
// CHECK-NEXT:       tir.shuffle

// The guard of the product has become a bound.
// CHECK:          tir.for %p : min(k - %kc * 16, 16) {
// CHECK-NOT:        {{tir.if|mask|arith.mulf}}
// CHECK-COUNT-6:    math.fma {{.*}} : vector<16xf32>
// CHECK-NEXT:       tir.vstore
// CHECK-NEXT:     }

// Only the last tile of a row is written under a mask.
// CHECK:          tir.for %i : min(m - %ic * 24, 24) {
// CHECK:            tir.if [%jc * 32 + %jr * 16 < n - 15] {
// CHECK-NOT:          mask
// CHECK:            } else {
// CHECK:              tir.vstore %out, %c_flat[{{.*}}] mask

func.func @matmul(%a: !tir.buffer<[m, k], f16>, %b: !tir.buffer<[n, k], f16>,
                  %c: !tir.buffer<[m, n], f32> {tir.result}) {
  tir.for parallel %jc : (n + 31) floordiv 32 {
    tir.for %ic : (m + 23) floordiv 24 {
      %tile = tir.alloc : !tir.buffer<[24, 32], f32>
      tir.for %i : 24 {
        tir.for vector %j : 32 {
          tir.block "clear" [%vi = %i, %vj = %j] {
            %zero = arith.constant 0.0 : f32
            tir.store %zero, %tile[%vi, %vj]
          }
        }
      }
      tir.for %kc : (k + 15) floordiv 16 {
        %pa = tir.alloc : !tir.buffer<[4, 16, 6], f32>
        %pb = tir.alloc : !tir.buffer<[2, 16, 16], f32>
        tir.for %ir : 4 {
          tir.for %p : 16 {
            tir.for vector %i : 6 {
              tir.block "pack_a" [%vr = %ir, %vp = %p, %vi = %i] {
                %zero = arith.constant 0.0 : f16
                %x = tir.load %a[%ic * 24 + %vr * 6 + %vi, %kc * 16 + %vp]
                    if [%ic * 24 + %vr * 6 + %vi < m, %kc * 16 + %vp < k] else %zero
                %wide = arith.extf %x : f16 to f32
                tir.store %wide, %pa[%vr, %vp, %vi]
              }
            }
          }
        }
        tir.for %jr : 2 {
          tir.for %po : 2 {
            tir.for unroll %pi : 8 {
              tir.for vector %j : 16 {
                tir.block "pack_b" [%vr = %jr, %vp = %po * 8 + %pi, %vj = %j] {
                  %zero = arith.constant 0.0 : f16
                  %w = tir.load %b[%jc * 32 + %vr * 16 + %vj, %kc * 16 + %vp]
                      if [%jc * 32 + %vr * 16 + %vj < n, %kc * 16 + %vp < k] else %zero
                  %wide = arith.extf %w : f16 to f32
                  tir.store %wide, %pb[%vr, %vp, %vj]
                }
              }
            }
          }
        }
        tir.for %jr : 2 {
          tir.for %ir : 4 {
            %acc = tir.alloc : !tir.buffer<[6, 16], f32, scope = local>
            tir.for unroll %i : 6 {
              tir.for vector %j : 16 {
                tir.block "enter" [%vi = %i, %vj = %j] {
                  %old = tir.load %tile[%ir * 6 + %vi, %jr * 16 + %vj]
                  tir.store %old, %acc[%vi, %vj]
                }
              }
            }
            tir.for %p : 16 {
              tir.for unroll %i : 6 {
                tir.for vector %j : 16 {
                  tir.block "mm" [%vi = %i, %vj = %j] reduce [%vp = %p] where [%kc * 16 + %p < k] {
                    %x = tir.load %pa[%ir, %vp, %vi]
                    %w = tir.load %pb[%jr, %vp, %vj]
                    %product = arith.mulf %x, %w : f32
                    %old = tir.load %acc[%vi, %vj]
                    %new = arith.addf %old, %product : f32
                    tir.store %new, %acc[%vi, %vj]
                  }
                }
              }
            }
            tir.for unroll %i : 6 {
              tir.for vector %j : 16 {
                tir.block "leave" [%vi = %i, %vj = %j] {
                  %sum = tir.load %acc[%vi, %vj]
                  tir.store %sum, %tile[%ir * 6 + %vi, %jr * 16 + %vj]
                }
              }
            }
          }
        }
      }
      tir.for %i : 24 {
        tir.for %jr : 2 {
          tir.for vector %j : 16 {
            tir.block "relu" [%vi = %ic * 24 + %i, %vj = %jc * 32 + %jr * 16 + %j]
                where [%ic * 24 + %i < m, %jc * 32 + %jr * 16 + %j < n] {
              %zero = arith.constant 0.0 : f32
              %sum = tir.load %tile[%vi - %ic * 24, %vj - %jc * 32]
              %out = arith.maximumf %sum, %zero : f32
              tir.store %out, %c[%vi, %vj]
            }
          }
        }
      }
    }
  }
  return
}

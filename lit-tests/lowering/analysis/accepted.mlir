// Programs that schedules make, and that must read back.
// RUN: terrace-opt %s | FileCheck %s

// The index is out of range wherever the outer loop runs, but it never does.
// CHECK: @never_runs
func.func @never_runs(%a: !tir.buffer<[m + 2], f32>) {
  tir.for %o : ((m * 2 - 1) floordiv (m + 1)) floordiv 2 {
    tir.for %i : 2 {
      tir.for %j : m + 1 {
        tir.block "s" [%v = (%o * 2 + %i) * (m + 1) + %j + 2] where [(%o * 2 + %i) * (m + 1) + %j < m - 1] {
          %x = tir.load %a[%v]
        }
      }
    }
  }
  return
}

// The guards leave each variable one value.
// CHECK: @one_instance
func.func @one_instance(%a: !tir.buffer<[1], f32>, %x: f32) {
  tir.for %p : 1 {
    tir.for %q : 1 {
      tir.for %r : 2 {
        tir.for %s : 3 {
          tir.for %t : 1 {
            tir.block "tile" [%u = %p * 3 + %q * 2 + %r + %s + %t * 2, %w = %t] where [%p * 3 + %s < 1, %q * 2 + %r < 1] {
              tir.for %i : 2 {
                tir.for %j : 2 {
                  tir.block "point" [%v = %u * 2 + %i * 2 + %j] where [%u * 2 + %i * 2 + %j < 1, %w * 2 + %i < 1] {
                    tir.store %x, %a[%v]
                  }
                }
              }
            }
          }
        }
      }
    }
  }
  return
}

// The GPU rule for products on tensor cores. The interpreter runs each case that `RUNS` as the threads of
// sm_80 and of sm_90a would, and a GPU also runs those that are `LARGE`.

// RUN: terrace-opt %s --target cuda:sm_90a --print-auto-schedule 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='cannot schedule'
// RUN: %on-cores %s sm_80
// RUN: %on-cores %s sm_90a

// A device without them gets the ordinary rule.
// RUN: terrace-opt %s --target cuda:sm_75 --print-auto-schedule | not grep tensorize
// RUN: terrace-opt %s --target opencl:sm_90 --print-auto-schedule | not grep tensorize

// Symbolic sizes choose a tile by the work, and rows that are not whole pieces are copied by threads.
// RUNS: halves --dim m=19,k=40,n=24
// RUNS: halves --dim m=5,k=21,n=35
// RUNS: halves --dim m=3,k=0,n=8
// LARGE: halves --dim m=2049,k=520,n=2056
// LARGE: halves --dim m=1201,k=200,n=1288
// LARGE: halves --dim m=700,k=328,n=712
// LARGE: halves --dim m=70,k=1000,n=2000
// LARGE: halves --dim m=17,k=1000,n=2000
// LARGE: halves --dim m=1501,k=77,n=1403
// CHECK-LABEL: sched.sequence @auto_halves
// CHECK: sched.specialize {{.*}} if [k mod 8 == 0, n mod 8 == 0]
// CHECK: sched.pad %c to [128, 256, 64]
// CHECK: with "wgmma"
// CHECK-NEXT: with "copy_bulk"
// CHECK-NEXT: with "copy_bulk"
// CHECK-NEXT: sched.pipeline_copies %slice stages 4
// CHECK: with "mma"
// CHECK-NEXT: with "copy_async"
// CHECK: sched.run_ahead
func.func @halves(%a: !te.tensor<[m, k], f16>, %b: !te.tensor<[k, n], f16>) -> !te.tensor<[m, n], f16> {
  %c = te.compute "c" [%i : m, %j : n] sum [%k : k] : f16 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %p = arith.mulf %x, %y : f16
    te.yield %p
  }
  return %c : !te.tensor<[m, n], f16>
}

// A batch, a transposed left operand, a start that is not zero, and an epilogue with a side input.
// RUNS: batched --dim s=2
// LARGE: batched --dim s=30
// LARGE: batched --dim s=130
// CHECK-LABEL: sched.sequence @auto_batched
// CHECK: with "wgmma"
// CHECK-NEXT: with "copy_bulk"
func.func @batched(%a: !te.tensor<[s, 72, 72], bf16>, %b: !te.tensor<[s, 136, 72], bf16>, %bias: !te.tensor<[136], f32>)
    -> !te.tensor<[s, 72, 136], f32> {
  %half = arith.constant 0.5 : f32
  %c = te.compute "c" [%h : s, %i : 72, %j : 136] sum [%k : 72] init(%half) : f32 {
    %x = te.read %a[%h, %k, %i]
    %y = te.read %b[%h, %j, %k]
    %wide_x = arith.extf %x : bf16 to f32
    %wide_y = arith.extf %y : bf16 to f32
    %p = arith.mulf %wide_x, %wide_y : f32
    te.yield %p
  }
  %out = te.compute "out" [%h : s, %i : 72, %j : 136] : f32 {
    %x = te.read %c[%h, %i, %j]
    %y = te.read %bias[%j]
    %sum = arith.addf %x, %y : f32
    te.yield %sum
  }
  return %out : !te.tensor<[s, 72, 136], f32>
}

// Bytes of either sign, both along the depth.
// RUNS: bytes --dim m=37
// LARGE: bytes --dim m=1700
// LARGE: bytes --dim m=14001
// CHECK-LABEL: sched.sequence @auto_bytes
// CHECK: with "wgmma"
func.func @bytes(%a: !te.tensor<[m, 176], ui8>, %b: !te.tensor<[130, 176], i8>) -> !te.tensor<[m, 130], i32> {
  %c = te.compute "c" [%i : m, %j : 130] sum [%k : 176] : i32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%j, %k]
    %wide_x = arith.extui %x : i8 to i32
    %wide_y = arith.extsi %y : i8 to i32
    %p = arith.muli %wide_x, %wide_y : i32
    te.yield %p
  }
  return %c : !te.tensor<[m, 130], i32>
}

// Groups of warps cannot turn bytes.
// RUNS: turned_bytes --dim m=20
// LARGE: turned_bytes --dim m=14001
// CHECK-LABEL: sched.sequence @auto_turned_bytes
// CHECK-NOT: wgmma
// CHECK: with "mma"
func.func @turned_bytes(%a: !te.tensor<[m, 176], i8>, %b: !te.tensor<[176, 80], i8>) -> !te.tensor<[m, 80], i32> {
  %c = te.compute "c" [%i : m, %j : 80] sum [%k : 176] : i32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %wide_x = arith.extsi %x : i8 to i32
    %wide_y = arith.extsi %y : i8 to i32
    %p = arith.muli %wide_x, %wide_y : i32
    te.yield %p
  }
  return %c : !te.tensor<[m, 80], i32>
}

// RUNS: tf32 --dim m=21
// LARGE: tf32 --dim m=14001
// CHECK-LABEL: sched.sequence @auto_tf32
// CHECK-NOT: wgmma
// CHECK: with "mma"
func.func @tf32(%a: !te.tensor<[m, 44], f32>, %b: !te.tensor<[44, 68], f32>) -> !te.tensor<[m, 68], f32> {
  %c = te.compute "c" [%i : m, %j : 68] sum [%k : 44] : f32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %short_x = tile.round_tf32 %x : f32
    %short_y = tile.round_tf32 %y : f32
    %p = arith.mulf %short_x, %short_y : f32
    te.yield %p
  }
  return %c : !te.tensor<[m, 68], f32>
}

// With channels last, the pieces of a padded window are copied in the background too.
// RUNS: channels_last --dim s=1
// LARGE: channels_last --dim s=400
// CHECK-LABEL: sched.sequence @auto_channels_last
// CHECK: with "wgmma"
// CHECK-NEXT: with "copy_async"
// CHECK-NEXT: with "copy_async"
func.func @channels_last(%x: !te.tensor<[s, 6, 7, 24], f16>, %w: !te.tensor<[40, 3, 3, 24], f16>)
    -> !te.tensor<[s, 6, 7, 40], f16> {
  %zero = arith.constant 0.0 : f16
  %c = te.compute "c" [%b : s, %y : 6, %z : 7, %f : 40] sum [%dy : 3, %dz : 3, %c : 24] : f16 {
    %pixel = te.read %x[%b, %y + %dy - 1, %z + %dz - 1, %c]
        if [%y + %dy >= 1, %y + %dy <= 6, %z + %dz >= 1, %z + %dz <= 7] else %zero
    %weight = te.read %w[%f, %dy, %dz, %c]
    %p = arith.mulf %pixel, %weight : f16
    te.yield %p
  }
  return %c : !te.tensor<[s, 6, 7, 40], f16>
}

// Threads gather the windows of channels that come first, and apply a producer on the way.
// RUNS: channels_first --dim s=1
// LARGE: channels_first --dim s=400
// CHECK-LABEL: sched.sequence @auto_channels_first
// CHECK: with "wgmma"
// CHECK: sched.run_ahead
func.func @channels_first(%x: !te.tensor<[s, 16, 8, 9], f16>, %w: !te.tensor<[72, 16, 3, 3], f16>)
    -> !te.tensor<[s, 72, 6, 7], f16> {
  %one = arith.constant 1.0 : f16
  %shifted = te.compute "shifted" [%b : s, %c : 16, %y : 8, %z : 9] : f16 {
    %pixel = te.read %x[%b, %c, %y, %z]
    %sum = arith.addf %pixel, %one : f16
    te.yield %sum
  }
  %c = te.compute "c" [%b : s, %f : 72, %y : 6, %z : 7] sum [%c : 16, %dy : 3, %dz : 3] : f16 {
    %pixel = te.read %shifted[%b, %c, %y + %dy, %z + %dz]
    %weight = te.read %w[%f, %c, %dy, %dz]
    %p = arith.mulf %pixel, %weight : f16
    te.yield %p
  }
  return %c : !te.tensor<[s, 72, 6, 7], f16>
}

// A depth that is cut in parts among blocks, of a product with itself.
// LARGE: gram
// CHECK-LABEL: sched.sequence @auto_gram
// CHECK: sched.rfactor
// CHECK: sched.tensorize
func.func @gram(%a: !te.tensor<[40, 8192], f16>) -> !te.tensor<[40, 40], f16> {
  %c = te.compute "c" [%i : 40, %j : 40] sum [%k : 8192] : f16 {
    %x = te.read %a[%i, %k]
    %y = te.read %a[%j, %k]
    %p = arith.mulf %x, %y : f16
    te.yield %p
  }
  return %c : !te.tensor<[40, 40], f16>
}

// A sum that goes on from its buffer still gets the copy engine.
// RUNS: accumulated --dim m=9
// LARGE: accumulated --dim m=14001
// CHECK-LABEL: sched.sequence @auto_accumulated
// CHECK: with "copy_bulk"
func.func @accumulated(%a: !tir.buffer<[m, 80], f16>, %b: !tir.buffer<[80, 72], f16>, %c: !tir.buffer<[m, 72], f32>) {
  tir.for %i : m {
    tir.for %j : 72 {
      tir.for %k : 80 {
        tir.block "c" [%vi = %i, %vj = %j] reduce [%vk = %k] {
          %x = tir.load %a[%vi, %vk]
          %y = tir.load %b[%vk, %vj]
          %left = arith.extf %x : f16 to f32
          %right = arith.extf %y : f16 to f32
          %term = arith.mulf %left, %right : f32
          %old = tir.load %c[%vi, %vj]
          %new = arith.addf %old, %term : f32
          tir.store %new, %c[%vi, %vj]
        }
      }
    }
  }
  return
}

// Threads gather along the depth. The index is no operand.
// RUNS: gathered
// LARGE: gathered
// CHECK-LABEL: sched.sequence @auto_gathered
// CHECK: with "mma"
func.func @gathered(%a: !te.tensor<[20, 64], f16>, %b: !te.tensor<[24, 72], f16>) -> !te.tensor<[20, 24], f16> {
  %ids = te.constant dense<[5, 63, 0, 17, 2, 40, 41, 9]> : tensor<8xi32>
  %c = te.compute "c" [%i : 20, %j : 24] sum [%k : 72] : f16 {
    %id = te.read %ids[%k mod 8]
    %column = arith.index_cast %id : i32 to index
    %x = te.read %a[%i, %column]
    %y = te.read %b[%j, %k]
    %p = arith.mulf %x, %y : f16
    te.yield %p
  }
  return %c : !te.tensor<[20, 24], f16>
}

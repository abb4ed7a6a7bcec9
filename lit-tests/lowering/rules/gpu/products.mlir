// The GPU rule for contractions.

// RUN: terrace-opt %s --target cuda:sm_75 --apply-schedule=auto 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='cannot schedule' --implicit-check-not='on the host'
// RUN: %S/../Inputs/each-entry.sh %s %oclgrind terrace-run --target opencl

// Operands go through padded shared tiles, loaded one slice ahead.
// RUNS: odd
// CHECK-LABEL: @odd(
// CHECK: tir.alloc stride [0, 32, 4] : !tir.buffer<[16, 64], f32, scope = shared>
// CHECK: tir.block "a_packed"
// CHECK: tir.block "a_packed_1"
// CHECK: tir.block "c"
// CHECK: tir.block "c_local"
func.func @odd(%a: !te.tensor<[37, 19], f32>, %b: !te.tensor<[19, 70], f32>) -> !te.tensor<[37, 70], f32> {
  %c = te.compute "c" [%i : 37, %j : 70] sum [%k : 19] : f32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[37, 70], f32>
}

// Symbolic sizes choose among few rows, large tiles and small tiles.
// RUNS: transposed --dim m=3,k=70,n=19
// RUNS: transposed --dim m=67,k=21,n=35
// RUNS: transposed --dim m=9,k=0,n=3
// RUNS: transposed --dim m=0,k=5,n=3
// CHECK-LABEL: @transposed(
// CHECK: tir.if [m < 9]
// CHECK: tir.block "c_partial"
// CHECK: !tir.buffer<[8, 128], f32, scope = shared>
// CHECK: tir.for vthread
// CHECK: !tir.buffer<[16, 64], f32, scope = shared>
func.func @transposed(%a: !te.tensor<[k, m], f32>, %b: !te.tensor<[n, k], f32>) -> !te.tensor<[m, n], f32> {
  %c = te.compute "c" [%i : m, %j : n] sum [%k : k] : f32 {
    %x = te.read %a[%k, %i]
    %y = te.read %b[%j, %k]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[m, n], f32>
}

// RUNS: batched --dim b=3
// CHECK-LABEL: @batched(
// CHECK: tir.for block_z %h_s : b * 2
// CHECK: scope = shared
func.func @batched(%a: !te.tensor<[2, b, 20, 9], i32>, %b: !te.tensor<[2, b, 9, 33], i32>) -> !te.tensor<[2, b, 20, 33], i32> {
  %c = te.compute "c" [%h : 2, %s : b, %i : 20, %j : 33] sum [%k : 9] : i32 {
    %x = te.read %a[%h, %s, %i, %k]
    %y = te.read %b[%h, %s, %k, %j]
    %p = arith.muli %x, %y : i32
    te.yield %p
  }
  return %c : !te.tensor<[2, b, 20, 33], i32>
}

// Two axes of rows share the tiles.
// RUNS: stacked_rows --dim b=3,s=23
// CHECK-LABEL: @stacked_rows(
// CHECK: tir.for block_y %tile_row : (b * s + 127) floordiv 128
func.func @stacked_rows(%a: !te.tensor<[b, s, 24], f32>, %b: !te.tensor<[24, 21], f32>) -> !te.tensor<[b, s, 21], f32> {
  %c = te.compute "c" [%h : b, %i : s, %j : 21] sum [%k : 24] : f32 {
    %x = te.read %a[%h, %i, %k]
    %y = te.read %b[%k, %j]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[b, s, 21], f32>
}

// A convolution is a product of filters and pixels, with no copy of the windows.
// RUNS: strided_conv
// CHECK-LABEL: @strided_conv(
// CHECK: tir.for block_x %tile_column : 1
// CHECK: tir.for %slice : 2
// CHECK: scope = shared
func.func @strided_conv(%a: !te.tensor<[2, 3, 11, 13], f32>, %b: !te.tensor<[7, 3, 3, 3], f32>) -> !te.tensor<[2, 7, 5, 6], f32> {
  %c = te.compute "c" [%n : 2, %f : 7, %r : 5, %z : 6] sum [%ch : 3, %dy : 3, %dz : 3] : f32 {
    %x = te.read %a[%n, %ch, %r * 2 + %dy, %z * 2 + %dz]
    %y = te.read %b[%f, %ch, %dy, %dz]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[2, 7, 5, 6], f32>
}

// RUNS: channels_last --dim h=7,w=11
// CHECK-LABEL: @channels_last(
// CHECK: (h * w + 127) floordiv 128
func.func @channels_last(%a: !te.tensor<[1, h + 2, w + 2, 5], f32>, %b: !te.tensor<[3, 3, 5, 12], f32>) -> !te.tensor<[1, h, w, 12], f32> {
  %c = te.compute "c" [%n : 1, %r : h, %z : w, %f : 12] sum [%dy : 3, %dz : 3, %ch : 5] : f32 {
    %x = te.read %a[%n, %r + %dy, %z + %dz, %ch]
    %y = te.read %b[%dy, %dz, %ch, %f]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[1, h, w, 12], f32>
}

// Threads share the depth, and each element of the matrix serves all three rows.
// RUNS: few_rows
// CHECK-LABEL: @few_rows(
// CHECK: tir.for thread_x
// CHECK: tir.for unroll %{{.*}} : 3
// CHECK: tir.for vector %{{.*}} : 8
// CHECK: tir.block "c_partial"
func.func @few_rows(%a: !te.tensor<[3, 328], f16>, %b: !te.tensor<[21, 328], f16>) -> !te.tensor<[3, 21], f16> {
  %c = te.compute "c" [%i : 3, %j : 21] sum [%k : 328] : f16 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%j, %k]
    %p = arith.mulf %x, %y : f16
    te.yield %p
  }
  return %c : !te.tensor<[3, 21], f16>
}

// Neighbouring threads take neighbouring columns.
// RUNS: few_rows_across
// CHECK-LABEL: @few_rows_across(
// CHECK: tir.for thread_x %{{.*}} : 32
// CHECK: tir.for thread_y
// CHECK: tir.block "c_partial"
func.func @few_rows_across(%a: !te.tensor<[5, 131], f32>, %b: !te.tensor<[131, 45], f32>) -> !te.tensor<[5, 45], f32> {
  %c = te.compute "c" [%i : 5, %j : 45] sum [%k : 131] : f32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[5, 45], f32>
}

// RUNS: few_columns
// CHECK-LABEL: @few_columns(
// CHECK: tir.for unroll %{{.*}} : 2
// CHECK: tir.block "c_partial"
func.func @few_columns(%a: !te.tensor<[45, 131], f32>, %b: !te.tensor<[131, 2], f32>) -> !te.tensor<[45, 2], f32> {
  %c = te.compute "c" [%i : 45, %j : 2] sum [%k : 131] : f32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[45, 2], f32>
}

// The groups of a convolution are a batch of products, and still one kernel.
// RUNS: grouped
// CHECK-LABEL: @grouped(
// CHECK: tir.for block_z %{{.*}} : 3
// CHECK: scope = shared
// CHECK-NOT: tir.for block_
func.func @grouped(%a: !te.tensor<[9, 7, 9], f32>, %b: !te.tensor<[24, 3, 3, 3], f32>) -> !te.tensor<[24, 5, 7], f32> {
  %c = te.compute "c" [%f : 24, %r : 5, %z : 7] sum [%ch : 3, %dy : 3, %dz : 3] : f32 {
    %x = te.read %a[(%f floordiv 8) * 3 + %ch, %r + %dy, %z + %dz]
    %y = te.read %b[%f, %ch, %dy, %dz]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[24, 5, 7], f32>
}

// One tile cannot fill the device, so its depth is cut into parts.
// RUNS: deep
// CHECK-LABEL: @deep(
// CHECK: tir.for block_z %{{.*}} : 5
// CHECK: tir.for block_x
func.func @deep(%a: !te.tensor<[9, 5440], i32>, %b: !te.tensor<[5440, 11], i32>) -> !te.tensor<[9, 11], i32> {
  %c = te.compute "c" [%i : 9, %j : 11] sum [%k : 5440] : i32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %p = arith.muli %x, %y : i32
    te.yield %p
  }
  return %c : !te.tensor<[9, 11], i32>
}

// Tiny products get a thread for each result.
// RUNS: tiny --dim b=31
// CHECK-LABEL: @tiny(
// CHECK: tir.for thread_x %thread : 256
// CHECK-NOT: scope = shared
func.func @tiny(%a: !te.tensor<[b, 3, 3], f32>, %b: !te.tensor<[b, 3, 3], f32>) -> !te.tensor<[b, 3, 3], f32> {
  %c = te.compute "c" [%h : b, %i : 3, %j : 3] sum [%k : 3] : f32 {
    %x = te.read %a[%h, %i, %k]
    %y = te.read %b[%h, %k, %j]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[b, 3, 3], f32>
}

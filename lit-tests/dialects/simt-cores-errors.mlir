// RUN: terrace-opt %s --split-input-file --verify-diagnostics -o /dev/null
// The round trips are in backends/interp/cores.mlir and lowering/gpu/tiles.test.

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    // expected-error @below {{expected eights of rows of 32, 64 or 128 bytes, as the swizzle 64 : i64 says}}
    %tile = tir.alloc {simt.swizzle = 64} : !tir.buffer<[8, 16], f16, scope = shared>
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    // expected-error @below {{expected a constant shape at a multiple of 1024 bytes, found 16}}
    %tile = tir.alloc {simt.offset = 16, simt.swizzle = 32} : !tir.buffer<[8, 16], f16, scope = shared>
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    // expected-error @below {{expected a layout only on a shared allocation directly in a launch}}
    %tile = tir.alloc {simt.offset = 0} : !tir.buffer<[8, 16], f16, scope = local>
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %sums = tir.alloc : !tir.buffer<[8], f32, scope = local>
    // expected-error @below {{expected a shared allocation directly in the launch for `simt.load_squares`, found %a}}
    simt.load_squares %sums[0] from %a[0, 0]
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %sums = tir.alloc : !tir.buffer<[8], f32, scope = local>
    %tile = tir.alloc {simt.swizzle = 32} : !tir.buffer<[64, 16], f16, scope = shared>
    // expected-error @below {{expected one element type of 8, 16 or 32 bits, found f32 and f16}}
    simt.load_squares %sums[0] from %tile[0, 0]
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %half = tir.alloc : !tir.buffer<[8], f16, scope = local>
    // expected-error @below {{expected sums of f32 for f16, found f16}}
    simt.warp_mma %half[0], %half[0], %half[0]
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %sums = tir.alloc : !tir.buffer<[8], f32, scope = local>
    %tile = tir.alloc : !tir.buffer<[64, 16], f16, scope = shared>
    // expected-error @below {{expected a swizzled tile, found %tile}}
    simt.group_mma %sums[0], %tile[0, 0], %tile[0, 0] columns 16
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %sums = tir.alloc : !tir.buffer<[8], f32, scope = local>
    %tile = tir.alloc {simt.swizzle = 32} : !tir.buffer<[64, 16], f16, scope = shared>
    // expected-error @below {{expected a multiple of 16 columns up to 256, found 12}}
    simt.group_mma %sums[0], %tile[0, 0], %tile[0, 0] columns 12
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %tile = tir.alloc {simt.swizzle = 32} : !tir.buffer<[64, 16], f16, scope = shared>
    // expected-error @below {{expected a buffer from outside the launch for `simt.copy_async`, found %tile}}
    simt.copy_async %tile[0, 0] from %tile[1, 0]
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %tile = tir.alloc {simt.swizzle = 32} : !tir.buffer<[64, 16], f16, scope = shared>
    %signals = tir.alloc : !tir.buffer<[1], i64, scope = shared>
    // expected-error @below {{expected a tile with swizzled rows of 16 bytes}}
    simt.copy_bulk %tile[0, 0] from %a[0, 0] box [8, 8] for %signals[0]
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %tile = tir.alloc {simt.swizzle = 32} : !tir.buffer<[64, 16], f16, scope = shared>
    %signals = tir.alloc : !tir.buffer<[1], i64, scope = shared>
    // expected-error @below {{expected a side of 1 to 256 for each of at most 5 axes, found [16]}}
    simt.copy_bulk %tile[0, 0] from %a[0, 0] box [16] for %signals[0]
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %tile = tir.alloc {simt.swizzle = 32} : !tir.buffer<[64, 16], f16, scope = shared>
    // expected-error @below {{expected signals of i64, found f16}}
    simt.arrive %tile[0, 0]
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %signals = tir.alloc : !tir.buffer<[1], i64, scope = shared>
    // expected-error @below {{expected 1 to 1048575, found 0}}
    simt.set_signal %signals[0] arrivals 0
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    // expected-error @below {{expected 0 to 7 batches, found 8}}
    simt.wait products but 8
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    // expected-error @below {{expected a perfect nest around loads, pure ops and one store in a tile}}
    tile.mma {
    }
  }
  return
}

// -----

func.func @f(%a: !tir.buffer<[8, 16], f16>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %tile = tir.alloc : !tir.buffer<[64, 16], f16, scope = shared>
    // expected-error @below {{expected 2 loops in `tile.copy`, found 1}}
    tile.copy {
      tir.for %j : 16 {
        %x = tir.load %a[0, %j]
        tir.store %x, %tile[0, %j]
      }
    }
  }
  return
}

// RUN: %round-trip %s
// DEFINE: %{run} = terrace-run %s --target interp --entry

// RUN: %{run} reverse --input '[1,2,3,4,5,6,7,8]' | FileCheck %s --check-prefix REVERSE
// REVERSE: %a: i32[8] = [4, 3, 2, 1, 8, 7, 6, 5]
func.func @reverse(%a: !tir.buffer<[n], i32>) {
  simt.launch "reverse" blocks [%bx : n floordiv 4, %by : 1, %bz : 1] threads [%tx : 2, %ty : 2, %tz : 1] {
    %s = tir.alloc : !tir.buffer<[4], i32, scope = shared>
    %own = tir.alloc : !tir.buffer<[], i32, scope = local>
    %x = tir.load %a[%bx * 4 + %ty * 2 + %tx]
    tir.store %x, %s[%ty * 2 + %tx]
    tir.store %x, %own[]
    simt.barrier
    %y = tir.load %s[3 - %ty * 2 - %tx]
    tir.store %y, %a[%bx * 4 + %ty * 2 + %tx]
  }
  return
}

// Each warp has a sum of its own.
// RUN: %{run} butterfly | FileCheck %s --check-prefix BUTTERFLY
// BUTTERFLY: %out: index[2] = [34, 162]
func.func @butterfly(%out: !tir.buffer<[2], index>) {
  simt.launch "butterfly" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 64, %ty : 1, %tz : 1] {
    %far = simt.shuffle_xor %tx, 16 : index
    %two = arith.addi %tx, %far : index
    %near = simt.shuffle_xor %two, 1 : index
    %four = arith.addi %two, %near : index
    tir.if [%tx mod 32 == 0] {
      tir.store %four, %out[%tx floordiv 32]
    }
  }
  return
}

// RUN: not %{run} no_partner 2>&1 | FileCheck %s --check-prefix PARTNER
// PARTNER: error: this shuffle takes from thread 3, but the block has 3, at %tx = 2
func.func @no_partner(%out: !tir.buffer<[3], index>) {
  simt.launch "odd" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 3, %ty : 1, %tz : 1] {
    %other = simt.shuffle_xor %tx, 1 : index
    tir.store %other, %out[%tx]
  }
  return
}

// The second barrier is missing, which only shows if the loop goes round.
// RUN: %{run} one_barrier --input 1 | FileCheck %s --check-prefix ONCE
// ONCE: %out: index[4] = [3, 2, 1, 0]
// RUN: not %{run} one_barrier --input 2 2>&1 | FileCheck %s --check-prefix TWICE
// TWICE: error: race: thread [3, 0, 0] of block [0, 0, 0] writes %s[%tx] and thread [0, 0, 0] of block [0, 0, 0] reads %s[{{.*}}] with no barrier between, and both are element [3]
func.func @one_barrier(%rounds: index, %out: !tir.buffer<[4], index>) {
  simt.launch "rounds" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 4, %ty : 1, %tz : 1] {
    %s = tir.alloc : !tir.buffer<[4], index, scope = shared>
    tir.for %round : %rounds {
      tir.store %tx, %s[%tx]
      simt.barrier
      %x = tir.load %s[3 - %tx]
      tir.store %x, %out[%tx]
    }
  }
  return
}

// A barrier does not order blocks.
// RUN: not %{run} across_blocks --input '[1,2,3]' 2>&1 | FileCheck %s --check-prefix BLOCKS
// BLOCKS: error: race: thread [0, 0, 0] of block [0, 0, 0] reads %a[%by + 1] and thread [0, 0, 0] of block [0, 1, 0] writes %a[%by], and both are element [1]
func.func @across_blocks(%a: !tir.buffer<[3], i32>) {
  simt.launch "shift" blocks [%bx : 1, %by : 2, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %x = tir.load %a[%by + 1]
    simt.barrier
    tir.store %x, %a[%by]
  }
  return
}

// RUN: not %{run} diverge --input 0 2>&1 | FileCheck %s --check-prefix ABSENT
// ABSENT: error: deadlock: this barrier waits for threads of the block that never reach it, at %tx = 0
// RUN: not %{run} diverge --input 1 2>&1 | FileCheck %s --check-prefix ELSEWHERE
// ELSEWHERE: error: threads diverge: one is here while others wait elsewhere, at %tx = 48
func.func @diverge(%both: index) {
  simt.launch "diverge" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 64, %ty : 1, %tz : 1] {
    tir.if [%tx < 48] {
      simt.barrier
    }
    tir.if [%tx >= 48, %both > 0] {
      simt.barrier
    }
  }
  return
}

// What one block leaves in shared memory is not there for the next.
// RUN: not %{run} stale 2>&1 | FileCheck %s --check-prefix STALE
// STALE: error: %s[0] reads [0], which was never written
func.func @stale(%out: !tir.buffer<[2], index>) {
  simt.launch "stale" blocks [%bx : 2, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %s = tir.alloc : !tir.buffer<[1], index, scope = shared>
    tir.if [%bx == 0] {
      tir.store %bx, %s[0]
    }
    %x = tir.load %s[0]
    tir.store %x, %out[%bx]
  }
  return
}

// The instructions of tensor cores and copy engines, and the mistakes with them that the interpreter finds.
// Products at full size are in lowering/gpu/tiles.test.
// RUN: %round-trip %s
// DEFINE: %{run} = terrace-run %s --target interp --entry
// DEFINE: %{without} = sh -c 'sed "$1" "$2" | terrace-run - --target interp --entry "$3" 2>&1; test $? = 1' -

// Lane 4 r + c gets word c of row r: here, of the second square.
// RUN: %{run} squares | FileCheck %s --check-prefix SQUARES
// SQUARES: %plain: i16[2] = [74, 75]
// SQUARES: %turned: i16[2] = [81, 89]
func.func @squares(%plain: !tir.buffer<[2], i16>, %turned: !tir.buffer<[2], i16>) {
  simt.launch "squares" blocks [%bx : 1, %by : 1, %bz : 1] threads [%lane : 32, %ty : 1, %tz : 1] {
    %tile = tir.alloc : !tir.buffer<[32, 8], i16, scope = shared>
    %fragments = tir.alloc : !tir.buffer<[2, 8], i16, scope = local>
    tir.for %column : 8 {
      %position = tir.index %lane * 8 + %column
      %value = arith.index_cast %position : index to i16
      tir.store %value, %tile[%lane, %column]
    }
    simt.barrier
    simt.load_squares %fragments[0, 0] from %tile[%lane, 0]
    simt.load_squares %fragments[1, 0] from %tile[%lane, 0] transposed
    tir.if [%lane == 5] {
      tir.for %half : 2 {
        %x = tir.load %fragments[0, %half + 2]
        tir.store %x, %plain[%half]
        %y = tir.load %fragments[1, %half + 2]
        tir.store %y, %turned[%half]
      }
    }
  }
  return
}
// RUN: %{without} 's/%%tile\[%lane, 0\]$/%%tile[%lane, 1]/' %s squares | FileCheck %s --check-prefix ALIGNED
// ALIGNED: error: expected %tile[%lane, 1] on a multiple of 16 bytes

// RUN: %{run} pieces --input '[1,2,3,4]' | FileCheck %s --check-prefix PIECES
// PIECES: %out: i32[2] = [0, 4]
// RUN: %{without} 's/copies but 0/copies but 1/' %s pieces | FileCheck %s --check-prefix UNWAITED
// RUN: %{without} '/simt.commit copies/d' %s pieces | FileCheck %s --check-prefix UNWAITED
// UNWAITED: error: race: thread {{.*}} writes %tile[{{.*}} reads %tile[{{.*}} without waiting for that
func.func @pieces(%a: !tir.buffer<[4], i32>, %out: !tir.buffer<[2], i32>) {
  simt.launch "pieces" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 2, %ty : 1, %tz : 1] {
    %tile = tir.alloc : !tir.buffer<[2, 4], i32, scope = shared>
    simt.copy_async %tile[%tx, 0] from %a[%tx * 4] if [%tx < 1]
    simt.commit copies
    simt.wait copies but 0
    simt.barrier
    %x = tir.load %tile[1 - %tx, 3]
    tir.store %x, %out[%tx]
  }
  return
}

// The second box starts one row before the end, and the rest of it is zeros.
// RUN: %{run} boxes --input '[[1,1,1,1,1,1,1,1],[2,2,2,2,2,2,2,2]]' | FileCheck %s --check-prefix BOXES
// BOXES: %out: i32[2, 2] = [ [1, 2], [2, 0] ]
// RUN: %{without} '/await %%signals\[0\]/d' %s boxes | FileCheck %s --check-prefix EARLY
// EARLY: error: {{race|.* was never written}}
// RUN: %{without} '/await %%signals\[1\]/d; s/%%signals\[0\] arrivals 1/%%signals[0] arrivals 2/; s/parity %%time$/parity 0/' %s boxes | FileCheck %s --check-prefix REFILL
// REFILL: error: race: {{.*}} writes %tile[{{.*}} writes %tile[
// RUN: %{without} 's/bytes 256/bytes 260/' %s boxes | FileCheck %s --check-prefix STUCK
// STUCK: error: deadlock: this waits for a phase of a signal that never ends
// RUN: %{without} '/set_signal %%signals\[1\]/d' %s boxes | FileCheck %s --check-prefix UNSET
// UNSET: error: %signals[1] is no signal: nothing has set it
func.func @boxes(%a: !tir.buffer<[2, 8], i32>, %out: !tir.buffer<[2, 2], i32>) {
  simt.launch "boxes" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 64, %ty : 1, %tz : 1] {
    %tile = tir.alloc {simt.swizzle = 32} : !tir.buffer<[8, 8], i32, scope = shared>
    %signals = tir.alloc : !tir.buffer<[2], i64, scope = shared>
    tir.if [%tx == 32] {
      simt.set_signal %signals[0] arrivals 1
      simt.set_signal %signals[1] arrivals 1
    }
    simt.barrier publish
    tir.for %time : 2 {
      tir.if [%tx == 32] {
        simt.await %signals[1] parity 1 - %time
        simt.expect %signals[0] bytes 256
        simt.copy_bulk %tile[0, 0] from %a[%time, 0] box [8, 8] for %signals[0]
      }
      tir.if [%tx < 32] {
        simt.await %signals[0] parity %time
        tir.if [%tx < 2] {
          %x = tir.load %tile[%tx, 7]
          tir.store %x, %out[%time, %tx]
        }
        simt.arrive %signals[1]
      }
    }
  }
  return
}

// Row 17 and column 3 are the second sum of lane 5 of the second warp.
// RUN: %{run} group | FileCheck %s --check-prefix GROUP
// GROUP: %out: f32 = 816
// RUN: %{without} '/wait products/d' %s group | FileCheck %s --check-prefix BUSY
// BUSY: error: race: a product that nothing has waited for may still write %sums[1]
func.func @group(%out: !tir.buffer<[], f32>) {
  %zero = arith.constant 0.0 : f32
  simt.launch "group" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 128, %ty : 1, %tz : 1] {
    %tile = tir.alloc {simt.swizzle = 32} : !tir.buffer<[64, 16], f16, scope = shared>
    %sums = tir.alloc : !tir.buffer<[8], f32, scope = local>
    tir.for %k : 8 {
      %row = tir.index %tx floordiv 2
      %number = arith.index_cast %row : index to i32
      %value = arith.sitofp %number : i32 to f16
      tir.store %value, %tile[%row, %tx mod 2 * 8 + %k]
      tir.store %zero, %sums[%k]
    }
    simt.barrier publish
    simt.fence_sums %sums
    simt.group_mma %sums[0], %tile[0, 0], %tile[0, 0] columns 16
    simt.commit products
    simt.wait products but 0
    simt.fence_sums %sums
    tir.if [%tx == 37] {
      %x = tir.load %sums[1]
      tir.store %x, %out[]
    }
  }
  return
}

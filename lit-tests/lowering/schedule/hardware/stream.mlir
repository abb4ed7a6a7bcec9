// RUN: %S/../Inputs/cases.sh %s

func.func @count_bits(%x: !te.tensor<[n], ui8>) -> !te.tensor<[n], i32> {
  // ARGS: --input [255,5]
  // RESULT: [8, 2]
  %bytes = te.compute "bytes" [%i : n] : ui8 {
    %a = te.read %x[%i]
    te.yield %a
  }
  %ones = te.compute "ones" [%j : n] sum [%k : 8] : i32 {
    %byte = te.read %bytes[%j]
    %bit = hls.get_bit %byte[%k]
    %one = arith.extui %bit : i1 to i32
    te.yield %one
  }
  return %ones : !te.tensor<[n], i32>
}

sched.sequence @sixteen_reads for @count_bits {
  %ones = sched.block "ones"
  sched.stream %ones, "bytes"
  // ERROR: cannot stream %bytes: an element may be read more than once
  // ERROR: "bytes" writes %bytes[%i]
  // ERROR: "ones" reads %bytes[%j]
}

sched.sequence @two_reads for @count_bits {
  %ones = sched.block "ones"
  %j, %k = sched.loops %ones
  %next = sched.buffer_at %ones, "bytes" at %j
  sched.stream %next, "bytes" depth 1
  // CHECK: %bytes_stream = hls.stream depth 1 : !hls.stream<ui8>
  // CHECK: hls.stage "ones"
  // CHECK: hls.read
  // CHECK: tir.for %k
  // CHECK-NOT: hls.read
}

func.func @late(%x: !tir.buffer<[4], i32>, %y: !tir.buffer<[4], i32>) {
  // ARGS: --input [1,2,3,4]
  // RESULT: [5, 6, 7, 8]
  %s = tir.alloc : !tir.buffer<[4], i32>
  %t = tir.alloc : !tir.buffer<[], i32>
  tir.for %once : 1 {
    tir.for %i : 4 {
      tir.block "items" [%vi = %i] {
        %a = tir.load %x[%vi]
        tir.store %a, %s[%vi]
      }
    }
    tir.block "producer" {
      %a = tir.load %x[3]
      tir.store %a, %t[]
    }
  }
  tir.for %again : 1 {
    %held = tir.alloc : !tir.buffer<[], i32>
    tir.block "first" {
      %a = tir.load %t[]
      tir.store %a, %held[]
    }
    tir.for %j : 4 {
      tir.block "consumer" [%vj = %j] {
        %a = tir.load %s[%vj]
        %b = tir.load %held[]
        %sum = arith.addi %a, %b : i32
        tir.store %sum, %y[%vj]
      }
    }
  }
  return
}

sched.sequence @deep_enough for @late {
  %items = sched.block "items"
  %producer = sched.block "producer"
  sched.stream %items, "s" depth 4
  sched.stream %producer, "t"
  // CHECK-NOT: !tir.buffer<[4], i32>{{$}}
  // CHECK: hls.read %t_stream
  // CHECK: hls.read %s_stream
}

sched.sequence @too_shallow for @late {
  %items = sched.block "items"
  sched.stream %items, "s" depth 3
  // ERROR: the stages may deadlock: "producer" may fill %s_stream while "consumer" waits for something else
  // ERROR: %t also joins "producer" and "consumer"
  // ERROR: a depth of 4 holds all of %s_stream
}

func.func @columns(%x: !te.tensor<[2, 3], i32>) -> !te.tensor<[3, 2], i32> {
  // ARGS: --input [[0,1,2],[3,4,5]]
  // RESULT: 0, 3], [1, 4], [2, 5
  %rows = te.compute "rows" [%i : 2, %j : 3] : i32 {
    %a = te.read %x[%i, %j]
    te.yield %a
  }
  %columns = te.compute "columns" [%c : 3, %r : 2] : i32 {
    %a = te.read %rows[%r, %c]
    te.yield %a
  }
  return %columns : !te.tensor<[3, 2], i32>
}

sched.sequence @other_order for @columns {
  %rows = sched.block "rows"
  sched.stream %rows, "rows"
  // ERROR: cannot stream %rows: the elements may be read in another order than they are written
  // ERROR: "rows" writes %rows[%i, %j]
  // ERROR: "columns" reads %rows[%r, %c]
}

sched.sequence @buffered for @columns {
  %rows = sched.block "rows"
  sched.stream %rows, "rows" buffered
  // CHECK: hls.dataflow
  // CHECK-NOT: hls.stream
}

sched.sequence @both_by_columns for @columns {
  %rows = sched.block "rows"
  %i, %j = sched.loops %rows
  sched.reorder %j, %i
  sched.stream %rows, "rows"
  // CHECK: hls.read
}

func.func @two_sums(%x: !te.tensor<[n], i32>) -> (!te.tensor<[], i32>, !te.tensor<[], i32>) {
  // ARGS: --input [1,2,3]
  // RESULT-COUNT-2: = 6
  %t = te.compute "t" [%i : n] : i32 {
    %a = te.read %x[%i]
    te.yield %a
  }
  %first = te.compute "first" [] sum [%j : n] : i32 {
    %a = te.read %t[%j]
    te.yield %a
  }
  %second = te.compute "second" [] sum [%k : n] : i32 {
    %a = te.read %t[%k]
    te.yield %a
  }
  return %first, %second : !te.tensor<[], i32>, !te.tensor<[], i32>
}

sched.sequence @duplicated for @two_sums {
  %t = sched.block "t"
  sched.stream %t, "t"
  // CHECK-COUNT-2: hls.write
  // CHECK: hls.stage "first"
  // CHECK: hls.stage "second"
}

sched.sequence @split_on_one_side for @two_sums {
  %t = sched.block "t"
  %i = sched.loops %t
  %io, %ii = sched.split %i by [2]
  sched.stream %t, "t"
}

sched.sequence @across_the_cut for @two_sums {
  %t = sched.block "t"
  %first = sched.block "first"
  sched.stream %t, "t"
  sched.place %t on device
  sched.place %first on host
  // ERROR: cannot put "t" on the device and "first" on the host: the stream %t_stream would cross the cut
}

sched.sequence @a_result for @two_sums {
  %first = sched.block "first"
  sched.stream %first, "first"
  // ERROR: expected a temporary, but %first is not one
}

sched.sequence @in_one_lane for @late {
  %items = sched.block "items"
  %once = sched.loop "once"
  sched.stream %items, "s" depth 4
  sched.vectorize %once
  // ERROR: the vector loop %once cannot use a stream, as items have an order
}

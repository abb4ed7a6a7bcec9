// RUN: %S/Inputs/cases.sh %s

sched.sequence @panel for @matmul {
  %c = sched.block "c"
  %i, %j, %k = sched.loops %c
  %jo, %ji = sched.split %j by [8]
  sched.reorder %jo, %i, %k, %ji
  %panel = sched.pack %c, "b" at %jo
  // CHECK: tir.for %jo
  // CHECK-NEXT: %b_packed = tir.alloc : !tir.buffer<[k, 8], f32>
  // CHECK: tir.block "b_packed"
  // CHECK: tir.block "c"
  // CHECK: tir.load %b_packed[%k, %ji]
}

sched.sequence @takes_the_arithmetic_along for @row_sums {
  %c = sched.block "c"
  %copy = sched.pack %c, "s" in local
  // CHECK: tir.block "s_packed"
  // CHECK: arith.muli
  // CHECK: tir.block "c"
  // CHECK-NOT: arith.muli
}

sched.sequence @read_twice for @blur {
  %c = sched.block "c"
  %copy = sched.pack %c, "p"
  // CHECK: tir.block "p_packed"
  // CHECK: arith.addi
}

sched.sequence @stale for @in_place {
  %l = sched.loop "l"
  %add = sched.block "add"
  %j = sched.loop "j"
  sched.merge %j, %l
  %copy = sched.pack %add, "a"
  // ERROR: a copy would go stale: "square" writes %a[%j]
}

sched.sequence @nested_read for @triangle {
  %i = sched.loop "i"
  %j = sched.loop "j"
  %body = sched.blockize %j
  %copy = sched.pack %body, "a"
  // ERROR: expected "j_tile" to load from %a directly in its body
}

sched.sequence @raw for @blur {
  %p = sched.block "p"
  %copy = sched.pack %p, "x" raw
  // CHECK: tir.block "x_packed"
  // CHECK-NOT: arith.muli
  // CHECK: tir.block "p"
  // CHECK: arith.muli
}

func.func @bytes(%x: !te.tensor<[n], ui8>) -> !te.tensor<[n], i32> {
  // ARGS: --input [0,255,128]
  // RESULT: [-200, 55, -72]
  %y = te.compute "y" [%i : n] : i32 {
    %byte = te.read %x[%i]
    %wide = arith.extui %byte : i8 to i32
    %middle = arith.constant 200 : i32
    %centred = arith.subi %wide, %middle : i32
    te.yield %centred
  }
  return %y : !te.tensor<[n], i32>
}

sched.sequence @narrow for @bytes {
  %y = sched.block "y"
  %copy = sched.pack %y, "x" narrow
  // CHECK: %x_packed = tir.alloc : !tir.buffer<[n], i16>
  // CHECK: tir.block "y"
  // CHECK: arith.extsi
}

sched.sequence @too_wide for @blur {
  %p = sched.block "p"
  %copy = sched.pack %p, "x" narrow
  // ERROR: is an integer of half its width
}

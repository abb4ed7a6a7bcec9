// RUN: %S/../Inputs/cases.sh %s

func.func @three(%x: !te.tensor<[m, 3], f32>, %scale: f32) -> (!te.tensor<[m, 3], f32>, !te.tensor<[m, 3], f32>) {
  // ARGS: --dim m=7
  // ARGS: --dim m=0
  %a = te.compute "a" [%i : m, %j : 3] : f32 {
    %v = te.read %x[%i, %j]
    %w = arith.mulf %v, %scale : f32
    te.yield %w
  }
  %b = te.compute "b" [%i : m, %j : 3] : f32 {
    %v = te.read %a[%i, %j]
    %w = arith.negf %v : f32
    te.yield %w
  }
  %side = te.compute "side" [%j : m, %i : 3] : f32 {
    %v = te.read %a[%j, 2 - %i]
    te.yield %v
  }
  %c = te.compute "c" [%i : m, %j : 3] : f32 {
    %v = te.read %b[%i, %j]
    %w = arith.addf %v, %v : f32
    te.yield %w
  }
  return %c, %side : !te.tensor<[m, 3], f32>, !te.tensor<[m, 3], f32>
}

sched.sequence @all_but_one for @three {
  %side = sched.block "side"
  %b = sched.block "b"
  sched.place %side on host
  sched.outline %b
  // CHECK: func.func private @three_b(
  // CHECK: func.func private @three_device(%x: {{.*}}#hls.port<m_axi{{.*}}%scale: f32 {hls.port = #hls.port<s_axilite>}{{.*}}hls.top
  // CHECK: %b = tir.alloc
  // CHECK: tir.call @three_b(
  // CHECK: func.func @three(
  // CHECK: tir.call @three_device(
  // CHECK: tir.block "side"
}

sched.sequence @there_and_back for @three {
  %a = sched.block "a"
  %c = sched.block "c"
  sched.place %a, %c on device
  // ERROR: the device runs once, but this path leaves it and comes back: "a" -> "b" -> "c"
  // ERROR: "b" is on the host, and waits for %a
}

sched.sequence @one_nest for @three {
  %b = sched.block "b"
  %c = sched.block "c"
  %i, %j = sched.loops %c
  sched.place %c on device
  sched.compute_at %b, %i
  sched.place %b on host
  // ERROR: cannot put "c" on the device and "b" on the host: they are in one nest
}

sched.sequence @placed_then_inlined for @three {
  %b = sched.block "b"
  sched.place %b on device
  sched.compute_inline %b
  // ERROR: this step would remove a block or loop that is placed or outlined
}

sched.sequence @outlined_twice for @three {
  %b = sched.block "b"
  %i, %j = sched.loops %b
  sched.outline %b
  sched.outline %j
  // ERROR: the nest of "b" is already outlined
}

sched.sequence @nothing_left for @convolve {
  %y = sched.block "c"
  sched.place %y on host
  // ERROR: expected something to be left for the device, found all on the host
}

sched.sequence @buses for @three {
  %a = sched.block "a"
  %c = sched.block "c"
  %side = sched.block "side"
  %i, %j = sched.loops %side
  sched.reorder %j, %i
  sched.port %a, "x" axis
  sched.widen %a, "x" to 512
  sched.widen %c, "c" to 512
  sched.widen %side, "side" to 64
  // CHECK: func.func private @three_device({{.*}}%x_bus: !tir.buffer<[{{.*}}], ui512> {hls.port = #hls.port<axis>}
  // CHECK: func.func @three(%x: !tir.buffer<[m, 3], f32>, %scale: f32,
  // CHECK: tir.block "x_pack"
  // CHECK: tir.call @three_device(
  // CHECK: tir.block "c_unpack"
}

func.func @two_sums(%x: !te.tensor<[4, n], i8>) -> (!te.tensor<[4], i8>, !te.tensor<[4], i8>) {
  // ARGS: --dim n=3
  %plain, %squared = te.compute "sums" [%i : 4] sum [%k : n] : i8, i8 {
    %a = te.read %x[%i, %k]
    %square = arith.muli %a, %a : i8
    te.yield %a, %square
  }
  return %plain, %squared : !te.tensor<[4], i8>, !te.tensor<[4], i8>
}

// The words are continued, so they are fetched. The other result holds nothing to fetch yet.
sched.sequence @bus_beside_a_result for @two_sums {
  %sums = sched.block "sums"
  sched.widen %sums, "plain" to 16
  %back = sched.cache_write %sums
  // CHECK: tir.block "sums_fetch"
  // CHECK-NOT: %squared
  // CHECK: tir.block "sums"
}

sched.sequence @uneven_bus for @three {
  %a = sched.block "a"
  sched.widen %a, "x" to 100
  // ERROR: expected a bus of at most 4096 bits that holds two or more whole f32, found 100 bits
}

sched.sequence @bus_on_the_host for @three {
  %a = sched.block "a"
  sched.widen %a, "x" to 512
  sched.place %a on host
  // ERROR: "a" is on the host, but uses the bus %x_bus
}

func.func private @calls_out(%x: !tir.buffer<[n], f32>) {
  tir.for %i : n {
    %a = tir.load %x[%i]
    %b = tir.extern c "cbrtf"(%a) : f32
    tir.store %b, %x[%i]
  }
  return
}

sched.sequence @external_call for @calls_out {
  %i = sched.loop "i"
  sched.place %i on device
  // ERROR: on the device: only the host can make the external call "cbrtf"
}

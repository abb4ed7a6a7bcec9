// RUN: %S/../Inputs/cases.sh %s

sched.sequence @all_of_them for @convolve {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  %copy = sched.buffer_at %c, "w"
  %back = sched.buffer_at %c, "c" at %i
  sched.pipeline %i interval 2
  sched.partial_unroll %i by 4
  sched.partition %c, "w_local" complete
  sched.partition %c, "x" cyclic 4 axis 0
  sched.memory %i, "x" rom_2p in bram
  sched.port %copy, "w" m_axi bundle "weights"
  sched.port %back, "c" axis
  // CHECK: %w: {{.*}} {hls.port = #hls.port<m_axi, bundle = "weights">}, %c: {{.*}}#hls.port<axis>
  // CHECK-DAG: hls.partition %x cyclic 4 axis 0
  // CHECK-DAG: hls.memory %x rom_2p in bram
  // CHECK: hls.partition %w_local complete
  // CHECK: tir.for %i : n pipeline 2 unroll 4
  // CHECK-NEXT: %c_local = tir.alloc
}

sched.sequence @open_inner_loop for @row_sums {
  %i = sched.loop "i"
  sched.pipeline %i
  // ERROR: cannot pipeline %i: %{{.*}} inside it cannot be unrolled
}

sched.sequence @pipelined_twice for @convolve {
  %c = sched.block "c"
  %i, %k = sched.loops %c
  sched.pipeline %k
  sched.pipeline %i
  // ERROR: %k in the same nest is already pipelined
}

sched.sequence @no_interval for @convolve {
  %i = sched.loop "i"
  sched.pipeline %i interval 0
  // ERROR: expected an interval of at least 1, found 0
}

sched.sequence @no_factor for @convolve {
  %i = sched.loop "i"
  sched.partial_unroll %i by 0
  // ERROR: expected a factor of at least 1, found 0
}

sched.sequence @unrolled_twice for @convolve {
  %i = sched.loop "i"
  sched.partial_unroll %i by 2
  sched.partial_unroll %i by 3
  // ERROR: %i is already unrolled by 2
}

sched.sequence @registers_without_end for @blur {
  %p = sched.block "p"
  sched.partition %p, "p" complete
  // ERROR: expected a constant size for a `complete` partition, but axis 0 of %p has n + 2
}

sched.sequence @partitioned_twice for @blur {
  %p = sched.block "p"
  sched.partition %p, "p" cyclic 2
  sched.partition %p, "p" cyclic 3 axis 0
  // ERROR: %p is already partitioned along that axis
}

sched.sequence @written_rom for @blur {
  %p = sched.block "p"
  sched.memory %p, "p" rom_1p
  // ERROR: a `rom_1p` cannot be written, but "p" writes %p[%i]
}

sched.sequence @two_memories for @blur {
  %p = sched.block "p"
  sched.memory %p, "p" ram_1p
  sched.memory %p, "p" ram_2p
  // ERROR: %p already has a kind of memory
}

sched.sequence @port_for_temporary for @blur {
  %p = sched.block "p"
  sched.port %p, "p" m_axi
  // ERROR: expected a parameter or a result, but %p is neither
}

sched.sequence @registers_of_any_number for @blur {
  %p = sched.block "p"
  sched.port %p, "x" s_axilite
  // ERROR: expected a constant shape for the `s_axilite` port %x, found !tir.buffer<[n + 2], i32>
}

sched.sequence @two_ports for @blur {
  %p = sched.block "p"
  sched.port %p, "x" m_axi
  sched.port %p, "x" axis
  // ERROR: %x already has a port
}

sched.sequence @stream_port_read_again for @convolve {
  %c = sched.block "c"
  sched.port %c, "x" axis
  // ERROR: cannot prove that each element of %x is accessed once and in order, as `axis` needs
  // ERROR: "c" reads %x[%i + %k]
}

sched.sequence @stream_port_reordered for @chain {
  %i = sched.loop "r"
  %j = sched.loop "s"
  sched.port %i, "c" axis
  sched.reorder %j, %i
  // ERROR: cannot prove that each element of %c is accessed once and in order
}

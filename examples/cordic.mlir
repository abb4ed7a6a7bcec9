// Sine and cosine in fixed point by CORDIC: twenty rotations, each made of shifts and additions.
// An angle is in radians, from -4 to 4. Fixed point crosses the boundary as its raw integer, so the
// angle 1 is 2097152, and the result 1 is 4194304.
//
//   terrace-run examples/cordic.mlir --input '[0, 1098066, -6588397]'
//   terrace-run examples/cordic.mlir --dim n=1000000 --check --bench

!angle = !hls.fixed<24, 21>
!work = !hls.fixed<32, 29>
!unit = !hls.fixed<24, 22, rounding = round>

func.func @cordic(%angles: !te.tensor<[n], !angle>) -> (!te.tensor<[n], !unit>, !te.tensor<[n], !unit>) {
  %zero = hls.constant 0 : !work
  %right = hls.constant 1.570796327 : !work
  %left = hls.constant -1.570796327 : !work
  %half_turn = hls.constant 3.141592654 : !work
  // The rotations lengthen the vector by the inverse of this.
  %shrunk = hls.constant 0.607252935 : !work
  // atan(2^-k), as raw integers of !work.
  %arcs = te.constant dense<[
    421657428, 248918915, 131521918, 66762579, 33510843, 16771758, 8387925, 4194219, 2097141,
    1048575, 524288, 262144, 131072, 65536, 32768, 16384, 8192, 4096, 2048, 1024]> : tensor<20xi32>

  // The rotations reach only a little beyond a right angle, so larger angles lose half a turn.
  %near, %flipped = te.compute "fold" [%i : n] : !work, i1 {
    %given = te.read %angles[%i]
    %a = hls.cast %given : !angle to !work
    %is_above = hls.cmp gt, %a, %right
    %is_below = hls.cmp lt, %a, %left
    %less = hls.sub %a, %half_turn : !work
    %more = hls.add %a, %half_turn : !work
    %not_above = arith.select %is_above, %less, %a : !work
    %inside = arith.select %is_below, %more, %not_above : !work
    %is_outside = arith.ori %is_above, %is_below : i1
    te.yield %inside, %is_outside
  }

  %xs, %ys, %turns = te.compute "rotate" [%i : n] reduce [%k : 20] init(%shrunk, %zero, %zero)
      : !work, !work, !work {
    %goal = te.read %near[%i]
    %raw = te.read %arcs[%k]
    %arc = hls.bitcast %raw : i32 to !work
    // What a step yields has the types of the results.
    %count = arith.index_cast %k : index to i32
    %step = hls.bitcast %count : i32 to !work
    te.yield %goal, %arc, %step
  } combine (%x, %y, %turned, %goal, %arc, %step) {
    %shift = hls.bitcast %step : !work to i32
    %dx = hls.shr %y, %shift : !work
    %dy = hls.shr %x, %shift : !work
    %x_up = hls.sub %x, %dx : !work
    %y_up = hls.add %y, %dy : !work
    %turned_up = hls.add %turned, %arc : !work
    %x_down = hls.add %x, %dx : !work
    %y_down = hls.sub %y, %dy : !work
    %turned_down = hls.sub %turned, %arc : !work
    %is_short = hls.cmp lt, %turned, %goal
    %next_x = arith.select %is_short, %x_up, %x_down : !work
    %next_y = arith.select %is_short, %y_up, %y_down : !work
    %next_turned = arith.select %is_short, %turned_up, %turned_down : !work
    te.yield %next_x, %next_y, %next_turned
  }

  %sines, %cosines = te.compute "unfold" [%i : n] : !unit, !unit {
    %is_flipped = te.read %flipped[%i]
    %x = te.read %xs[%i]
    %y = te.read %ys[%i]
    %minus_x = hls.neg %x : !work
    %minus_y = hls.neg %y : !work
    %fine_sine = arith.select %is_flipped, %minus_y, %y : !work
    %fine_cosine = arith.select %is_flipped, %minus_x, %x : !work
    %sine = hls.cast %fine_sine : !work to !unit
    %cosine = hls.cast %fine_cosine : !work to !unit
    te.yield %sine, %cosine
  }
  return %sines, %cosines : !te.tensor<[n], !unit>, !te.tensor<[n], !unit>
}

// One angle in each cycle: the twenty rotations become the steps of one pipeline.
sched.sequence @pipelined for @cordic target "hls" {
  %fold = sched.block "fold"
  %rotate = sched.block "rotate"
  %unfold = sched.block "unfold"
  %i = sched.loops %unfold
  sched.compute_at %rotate, %i
  sched.compute_at %fold, %i
  sched.pipeline %i
  sched.port %fold, "angles" axis
  sched.port %unfold, "sines" axis
  sched.port %unfold, "cosines" axis
}

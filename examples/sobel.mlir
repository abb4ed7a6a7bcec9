// The Sobel filter: the strength of the edge at each inner pixel of an image with rows of 640, as
// |gx| + |gy|, up to 255. The algorithm says nothing of hardware; the schedule makes it a design that
// takes in one pixel in each cycle.
//
//   terrace-compile examples/sobel.mlir --target hls --report
//   terrace-run examples/sobel.mlir --dim h=478 --schedule streaming --check

func.func @sobel(%image: !te.tensor<[h + 2, 640], ui8>) -> !te.tensor<[h, 638], ui8> {
  %weights = te.constant dense<[[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]> : tensor<3x3xi12>
  %across, %down = te.compute "gradient" [%y : h, %x : 638] sum [%r : 3, %c : 3] : i12, i12 {
    %byte = te.read %image[%y + %r, %x + %c]
    %pixel = arith.extui %byte : i8 to i12
    %weight_across = te.read %weights[%r, %c]
    %weight_down = te.read %weights[%c, %r]
    %term_across = arith.muli %pixel, %weight_across : i12
    %term_down = arith.muli %pixel, %weight_down : i12
    te.yield %term_across, %term_down
  }
  %edges = te.compute "strength" [%y : h, %x : 638] : ui8 {
    %white = arith.constant 255 : i12
    %gx = te.read %across[%y, %x]
    %gy = te.read %down[%y, %x]
    %size_x = math.absi %gx : i12
    %size_y = math.absi %gy : i12
    %size = arith.addi %size_x, %size_y : i12
    %capped = arith.minui %size, %white : i12
    %edge = arith.trunci %capped : i12 to i8
    te.yield %edge
  }
  return %edges : !te.tensor<[h, 638], ui8>
}

sched.sequence @streaming for @sobel target "hls" {
  %gradient = sched.block "gradient"
  %strength = sched.block "strength"
  %y, %x = sched.loops %strength

  // Each pair of gradients is used as soon as it is made, so it needs only registers.
  sched.compute_at %gradient, %x

  // Two line buffers and a window of 3 x 3 hold what later pixels need, so the image is read once.
  %feed = sched.reuse_at %gradient, "image" at %y
  sched.pipeline %x

  sched.port %feed, "image" axis
  sched.port %strength, "edges" axis
}

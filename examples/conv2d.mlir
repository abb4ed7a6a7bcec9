// A 3x3 convolution with stride 1 and a border of zeros. The automatic schedule treats it as a product.
// @spatial_pack is written for Arm's Mali, which has no fast shared memory but computes on float4.
//
//   terrace-run examples/conv2d.mlir --target opencl --check --bench
//   terrace-compile examples/conv2d.mlir --target opencl:mali

func.func @conv2d(%x: !te.tensor<[1, 64, 224, 224], f32>, %w: !te.tensor<[64, 64, 3, 3], f32>)
    -> !te.tensor<[1, 64, 224, 224], f32> {
  %zero = arith.constant 0.0 : f32
  %padded = te.compute "padded" [%b : 1, %c : 64, %y : 226, %z : 226] : f32 {
    %pixel = te.read %x[%b, %c, %y - 1, %z - 1] if [%y >= 1, %y <= 224, %z >= 1, %z <= 224] else %zero
    te.yield %pixel
  }
  %conv = te.compute "conv" [%b : 1, %f : 64, %y : 224, %z : 224] sum [%c : 64, %dy : 3, %dz : 3] : f32 {
    %pixel = te.read %padded[%b, %c, %y + %dy, %z + %dz]
    %weight = te.read %w[%f, %c, %dy, %dz]
    %term = arith.mulf %pixel, %weight : f32
    te.yield %term
  }
  return %conv : !te.tensor<[1, 64, 224, 224], f32>
}

sched.sequence @spatial_pack for @conv2d target "opencl:mali" {
  %padded = sched.block "padded"
  sched.compute_inline %padded
  %conv = sched.block "conv"
  %b, %f, %y, %z, %c, %dy, %dz = sched.loops %conv

  // A thread sums four filters, as one float4, for each of four neighbouring pixels.
  %fo, %fi = sched.split %f by [4]
  %zo, %zi = sched.split %z by [4]
  sched.reorder %fo, %y, %zo, %c, %dy, %dz, %zi, %fi

  // A first kernel repacks the weights to [16, 64, 3, 3, 4]. Each thread gathers one float4.
  %repack = sched.pack %conv, "w"
  %pf, %pc, %py, %pz, %four = sched.loops %repack
  %weights = sched.fuse %pf, %pc, %py, %pz
  %weight_block, %weight = sched.split %weights by [64]
  sched.bind %weight_block to block_x
  sched.bind %weight to thread_x
  sched.vectorize %four

  %pixels = sched.fuse %y, %zo
  %pixel_block, %pixel = sched.split %pixels by [64]
  %write_back = sched.cache_write %conv in local at %pixel
  sched.transform_layout %conv, "conv_local" [b, f, y, z] to [b, y, z, f]
  %0, %1, %2, %3, %back_z, %back_f = sched.loops %write_back
  sched.reorder %back_f, %back_z
  sched.unroll %back_f
  sched.vectorize %back_z

  sched.unroll %dz
  sched.unroll %zi
  sched.vectorize %fi
  sched.bind %fo to block_y
  sched.bind %pixel_block to block_x
  sched.bind %pixel to thread_x
}

// RUN: %S/../Inputs/each-entry.sh %s terrace-run --target opencl
// RUN: %S/../Inputs/each-entry.sh %s %mock-cuda terrace-run --target cuda

// A square in shared memory has a constant shape, even where a side is known to be shorter.
// RUNS: short_side --dim n=5
// RUNS: short_side --dim n=11
func.func @short_side(%bound: !te.tensor<[n], f32>, %x: !te.tensor<[64, min(n, 8)], f32>)
    -> !te.tensor<[min(n, 8), 64], f32> {
  %y = te.compute "y" [%i : min(n, 8), %j : 64] : f32 {
    %element = te.read %x[%j, %i]
    te.yield %element
  }
  return %y : !te.tensor<[min(n, 8), 64], f32>
}

// RUNS: longest_paths
func.func @longest_paths(%x: !te.tensor<[70, 66], f16>, %w: !te.tensor<[66, 65], f16>)
    -> !te.tensor<[70, 65], f16> {
  %y = te.compute "y" [%i : 70, %j : 65] max [%k : 66] : f16 {
    %first = te.read %x[%i, %k]
    %second = te.read %w[%k, %j]
    %length = arith.addf %first, %second : f16
    te.yield %length
  }
  return %y : !te.tensor<[70, 65], f16>
}

// DEFINE: %{run} = terrace-run %s --target interp

// The only public function is the entry.
func.func private @helper() {
  return
}

func.func @halve(%a: !tir.buffer<[n], f32>, %at: index) -> f32 {
  %half = arith.constant 0.5 : f32
  tir.for %i : n {
    %x = tir.load %a[%i]
    %y = arith.mulf %x, %half : f32
    tir.store %y, %a[%i]
  }
  %chosen = tir.load %a[%at]
  return %chosen : f32
}

// Files take the results, then the written buffers. What has no file is printed.
// RUN: rm -rf %t && mkdir %t
// RUN: %{run} --input '[2,4]' --input 1 --output %t/result.npy --output %t/a.npy | count 0
// RUN: %{run} --input %t/a.npy --input 0 --output %t/other.npy | FileCheck %s --check-prefix REST
// REST-NOT: result 0
// REST: %a: f32[2] = [0.5, 1]

// A failure, in the program or in writing a later file, leaves every file as it was.
// RUN: cp %t/result.npy %t/before
// RUN: not %{run} --input '[8]' --input 1 --output %t/result.npy | count 0
// RUN: not %{run} --input '[8]' --input 0 --output %t/result.npy --output %t/nowhere/a.npy 2>&1 | FileCheck %s --check-prefix NOWHERE
// NOWHERE: error: cannot write {{.*}}nowhere/a.npy
// RUN: cmp %t/result.npy %t/before
// RUN: ls -A %t | count 4

// RUN: %{run} --dim n=1000 --random exact | FileCheck %s --check-prefix LARGE
// LARGE: %a: f32[1000] = [{{[^,]+, [^,]+, [^,]+}}, ..., {{.*}}], min -1.5, max 1.5, mean

// RUN: %{run} --dim n=8 --seed 1 > %t.once
// RUN: %{run} --dim n=8 --seed 1 | cmp - %t.once
// RUN: %{run} --dim n=8 --seed 2 | not cmp -s - %t.once

// Timing repeats the call, but the outputs are those of one.
// RUN: %{run} --input '[2,4]' --input 1 --bench --check | FileCheck %s --check-prefix BENCH
// BENCH: %a: f32[2] = [1, 2]
// BENCH: check passed: all 3 elements (3 bit for bit)
// BENCH: bench: median {{.*}}s, fastest {{.*}}s, over {{[0-9]+}} runs; compiled in

// RUN: %{run} --input '[3,nan]' --input 0 --check --bench --json | FileCheck %s --check-prefix JSON
// JSON: "bench":{"fastest_seconds":
// JSON-SAME: "check":{"bounded":0,"exact":3,"passed":true,"sampled":false,"total":3,"unbounded":0}
// JSON-SAME: "extents":{"n":2}
// JSON-SAME: "name":"%a","nans":1,"shape":[2],"type":"f32","values":[1.5,"nan"]

// A matrix product by the system's BLAS, and a scalar added to it.
//
//   terrace-run examples/extern_blas.mlir --target c --check
//   terrace-compile examples/extern_blas.mlir --target c --emit library -o extern_blas.so

func.func @extern_blas(%a: !te.tensor<[1024, 128], f32>, %b: !te.tensor<[128, 235], f32>, %bias: f32)
    -> !te.tensor<[1024, 235], f32> {
  %as_it_is = arith.constant false
  %product = te.extern packed "tvm.contrib.cblas.matmul"(%a, %b, out, %as_it_is, %as_it_is)
      : !te.tensor<[1024, 235], f32>
  %biased = te.compute "biased" [%i : 1024, %j : 235] : f32 {
    %x = te.read %product[%i, %j]
    %y = arith.addf %x, %bias : f32
    te.yield %y
  }
  return %biased : !te.tensor<[1024, 235], f32>
}

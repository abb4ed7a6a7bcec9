func.func @softmax(%x: !te.tensor<[m, n], f32>) -> !te.tensor<[m, n], f32> {
  %peak = te.compute "peak" [%i : m] max [%k : n] : f32 {
    %a = te.read %x[%i, %k]
    te.yield %a
  }
  %power = te.compute "power" [%i : m, %j : n] : f32 {
    %a = te.read %x[%i, %j]
    %top = te.read %peak[%i]
    %gap = arith.subf %a, %top : f32
    %e = math.exp %gap : f32
    te.yield %e
  }
  %total = te.compute "total" [%i : m] sum [%k : n] : f32 {
    %e = te.read %power[%i, %k]
    te.yield %e
  }
  %share = te.compute "share" [%i : m, %j : n] : f32 {
    %e = te.read %power[%i, %j]
    %all = te.read %total[%i]
    %q = arith.divf %e, %all : f32
    te.yield %q
  }
  return %share : !te.tensor<[m, n], f32>
}

// RUN: %round-trip %s | %same-as %s
// Upstream reads the same custom form, and its generic form means the same here.
// RUN: mlir-opt %s --mlir-print-op-generic | terrace-opt - | mlir-opt > %t
// RUN: mlir-opt %s | diff %t -

module {
  func.func @floats(%x: f32, %v: vector<4xf16>) {
    %0 = math.absf %x : f32
    %1 = math.ceil %x : f32
    %2 = math.floor %x : f32
    %3 = math.trunc %x : f32
    %4 = math.round %x : f32
    %5 = math.roundeven %x : f32
    %6 = math.sqrt %x : f32
    %7 = math.rsqrt %x : f32
    %8 = math.cbrt %x : f32
    %9 = math.exp %x : f32
    %10 = math.exp2 %x : f32
    %11 = math.expm1 %x : f32
    %12 = math.log %x : f32
    %13 = math.log2 %x : f32
    %14 = math.log10 %x : f32
    %15 = math.log1p %x : f32
    %16 = math.sin %x : f32
    %17 = math.cos %x : f32
    %18 = math.tan %x : f32
    %19 = math.asin %x : f32
    %20 = math.acos %x : f32
    %21 = math.atan %x : f32
    %22 = math.sinh %x : f32
    %23 = math.cosh %x : f32
    %24 = math.tanh %x : f32
    %25 = math.asinh %x : f32
    %26 = math.acosh %x : f32
    %27 = math.atanh %x : f32
    %28 = math.erf %x : f32
    %29 = math.erfc %x : f32
    %30 = math.isnan %x : f32
    %31 = math.isinf %x : f32
    %32 = math.isfinite %x : f32
    %33 = math.copysign %x, %x : f32
    %34 = math.powf %x, %x : f32
    %35 = math.atan2 %x, %x : f32
    %36 = math.fma %x, %x, %x : f32
    %37 = math.exp %v fastmath<afn> {note} : vector<4xf16>
    return
  }

  func.func @integers(%a: i7) {
    %0 = math.absi %a : i7
    %1 = math.ctlz %a : i7
    %2 = math.cttz %a : i7
    %3 = math.ctpop %a : i7
    return
  }
}

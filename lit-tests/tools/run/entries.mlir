// Running one function does not depend on what the file says of the others.
// RUN: env TARGETS="llvm c hls" %every-target %s --entry alone --input '[1,2]' | FileCheck %s
// RUN: env TARGETS="llvm c hls" %every-target %s --entry calls_top --input '[1,2]' | FileCheck %s
// RUN: env TARGETS="llvm c hls" %every-target %s --entry calls_public --input '[1,2]' | FileCheck %s
// RUN: env TARGETS="llvm c hls" %every-target %s --entry calls_marked --input '[1,2]' | FileCheck %s
// CHECK: [1, 2]

func.func @alone(%x: !te.tensor<[2], i32>) -> !te.tensor<[2], i32> {
  return %x : !te.tensor<[2], i32>
}

func.func @with_port(%x: !te.tensor<[2], i32>) -> !te.tensor<[2], i32> {
  %y = te.compute "y" [%i : 2] : i32 {
    %element = te.read %x[%i]
    te.yield %element
  }
  return %y : !te.tensor<[2], i32>
}

sched.sequence @public_port for @with_port {
  %y = sched.block "y"
  sched.port %y, "x" m_axi bundle "a"
}

func.func @calls_public(%x: !te.tensor<[2], i32>) -> !te.tensor<[2], i32> {
  %y = call @with_port(%x) : (!te.tensor<[2], i32>) -> !te.tensor<[2], i32>
  return %y : !te.tensor<[2], i32>
}

func.func @marked(%x: !te.tensor<[2], i32> {hls.port = #hls.port<m_axi>}) -> !te.tensor<[2], i32> attributes {no_inline} {
  return %x : !te.tensor<[2], i32>
}

func.func @calls_marked(%x: !te.tensor<[2], i32>) -> !te.tensor<[2], i32> {
  %y = call @marked(%x) : (!te.tensor<[2], i32>) -> !te.tensor<[2], i32>
  return %y : !te.tensor<[2], i32>
}

func.func private @top(%x: !te.tensor<[2], i32>) -> !te.tensor<[2], i32> attributes {hls.top, no_inline} {
  %y = te.compute "y" [%i : 2] : i32 {
    %element = te.read %x[%i]
    te.yield %element
  }
  return %y : !te.tensor<[2], i32>
}

sched.sequence @top_port for @top {
  %y = sched.block "y"
  sched.port %y, "x" m_axi bundle "a"
}

func.func @calls_top(%x: !te.tensor<[2], i32>) -> !te.tensor<[2], i32> {
  %y = call @top(%x) : (!te.tensor<[2], i32>) -> !te.tensor<[2], i32>
  return %y : !te.tensor<[2], i32>
}

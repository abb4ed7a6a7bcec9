// RUN: terrace-opt %s --te-to-tir --share-storage -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// DEFINE: %{same} = %S/Inputs/same-results.sh %s %t.mlir --entry

// RUN: terrace-opt %s --target llvm --apply-schedule=none --lower | FileCheck %s --check-prefix LOWERED
// LOWERED: %pool{{.*}} = tir.alloc

// A chain needs two allocations, each as large as the largest temporary in it.
// RUN: %{same} chain --dim n=5,m=2
// RUN: %{same} chain --dim n=2,m=7
// RUN: %{same} chain --dim n=1,m=0
// CHECK-LABEL: @chain
// CHECK-NEXT: %[[ODD:.*]] = tir.alloc : !tir.buffer<[max({{.*}})], i32>
// CHECK-NEXT: %a = tir.view %[[ODD]] at 0 : !tir.buffer<[n], i32>
// CHECK: %[[EVEN:.*]] = tir.alloc : !tir.buffer<[n], i32>
// CHECK-NEXT: %b = tir.view %[[EVEN]]
// CHECK: %c = tir.view %[[ODD]] at 0 : !tir.buffer<[n, m], i32>
// CHECK: %d = tir.view %[[EVEN]]
// CHECK-NOT: tir.alloc
func.func @chain(%x: !te.tensor<[n], i32>, %y: !te.tensor<[m], i32>) -> !te.tensor<[n], i32> {
  %a = te.compute "a" [%i : n] : i32 {
    %v = te.read %x[n - 1 - %i]
    te.yield %v
  }
  %b = te.compute "b" [%i : n] : i32 {
    %v = te.read %a[n - 1 - %i]
    %u = te.read %a[%i]
    %w = arith.subi %v, %u : i32
    te.yield %w
  }
  %c = te.compute "c" [%i : n, %j : m] : i32 {
    %v = te.read %b[n - 1 - %i]
    %u = te.read %y[%j]
    %w = arith.subi %v, %u : i32
    te.yield %w
  }
  %d = te.compute "d" [%i : n] sum [%j : m] : i32 {
    %v = te.read %c[n - 1 - %i, %j]
    te.yield %v
  }
  %e = te.compute "e" [%i : n] : i32 {
    %v = te.read %d[n - 1 - %i]
    te.yield %v
  }
  return %e : !te.tensor<[n], i32>
}

// The last stage reads %a again.
// RUN: %{same} skip --dim n=5
// CHECK-LABEL: @skip
// CHECK-NOT: tir.view
func.func @skip(%x: !te.tensor<[n], i32>) -> !te.tensor<[n], i32> {
  %a = te.compute "a" [%i : n] : i32 {
    %v = te.read %x[n - 1 - %i]
    te.yield %v
  }
  %b = te.compute "b" [%i : n] : i32 {
    %v = te.read %a[n - 1 - %i]
    %u = te.read %a[%i]
    %w = arith.subi %v, %u : i32
    te.yield %w
  }
  %c = te.compute "c" [%i : n] : i32 {
    %v = te.read %b[n - 1 - %i]
    te.yield %v
  }
  %d = te.compute "d" [%i : n] : i32 {
    %v = te.read %c[n - 1 - %i]
    %u = te.read %a[%i]
    %w = arith.subi %v, %u : i32
    te.yield %w
  }
  return %d : !te.tensor<[n], i32>
}

// Small temporaries may become registers.
// CHECK-LABEL: @small
// CHECK-NOT: tir.view
func.func @small(%x: !te.tensor<[8], i32>) -> !te.tensor<[8], i32> {
  %a = te.compute "a" [%i : 8] : i32 {
    %v = te.read %x[7 - %i]
    te.yield %v
  }
  %b = te.compute "b" [%i : 8] : i32 {
    %v = te.read %a[7 - %i]
    te.yield %v
  }
  %c = te.compute "c" [%i : 8] : i32 {
    %v = te.read %b[7 - %i]
    te.yield %v
  }
  %d = te.compute "d" [%i : 8] : i32 {
    %v = te.read %c[7 - %i]
    te.yield %v
  }
  return %d : !te.tensor<[8], i32>
}

// A temporary lives as long as its views, and shares only with its own element type and scope.
// RUN: %{same} apart --dim n=3
// CHECK-LABEL: @apart
// CHECK-NOT: pool
func.func @apart(%x: !tir.buffer<[n + 2], i32>) {
  %first = tir.load %x[0]
  %second = tir.load %x[1]
  %a = tir.alloc : !tir.buffer<[n + 1], i32>
  %alias = tir.view %a at 0 : !tir.buffer<[1], i32>
  tir.store %first, %a[0]
  %b = tir.alloc : !tir.buffer<[n + 1], i32>
  tir.store %second, %b[0]
  %kept = tir.load %alias[0]
  tir.store %kept, %x[1]
  %bytes = tir.alloc : !tir.buffer<[n + 1], i8>
  %byte = arith.trunci %first : i32 to i8
  tir.store %byte, %bytes[0]
  %own = tir.alloc : !tir.buffer<[n + 1], i32, scope = local>
  tir.store %first, %own[0]
  return
}

// Each iteration has a pool of its own, and an extent below 0 counts as 0.
// RUN: %{same} in_a_loop --dim n=5
// RUN: %{same} in_a_loop --dim n=1
// CHECK-LABEL: @in_a_loop
// CHECK: tir.for parallel
// CHECK-NEXT: %pool = tir.alloc : !tir.buffer<[max({{.*}})], i32>
// CHECK-NOT: tir.alloc
func.func @in_a_loop(%x: !tir.buffer<[2, n], i32>) {
  tir.for parallel %row : 2 {
    %a = tir.alloc : !tir.buffer<[n - 2], i32>
    tir.for %i : n - 2 {
      %v = tir.load %x[%row, %i]
      tir.store %v, %a[%i]
    }
    tir.for %i : n - 2 {
      %v = tir.load %a[%i]
      tir.store %v, %x[%row, %i + 1]
    }
    %b = tir.alloc : !tir.buffer<[n - 2], i32>
    tir.for %i : n - 2 {
      %v = tir.load %x[%row, %i]
      tir.store %v, %b[%i]
    }
    tir.for %i : n - 2 {
      %v = tir.load %b[%i]
      tir.store %v, %x[%row, %i + 2]
    }
  }
  return
}

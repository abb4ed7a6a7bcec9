// RUN: terrace-opt %s --target c:x86-64 --split-vectors | FileCheck %s
// RUN: terrace-opt %s --target c:x86-64 --split-vectors > %t.mlir
// DEFINE: %{inputs} = --target interp --input '[1,-2,3,-4,5,-6,7,-8,9,-10,11]'
// RUN: terrace-run %s %{inputs} > %t.whole && terrace-run %t.mlir %{inputs} | diff %t.whole -
// RUN: %every-target %s --input '[1,-2,3,-4,5,-6,7,-8,9,-10,11]' | diff %t.whole -

// CHECK:         tir.vload %a[0] : vector<4xi32>
// CHECK:         tir.vload %a[4] : vector<4xi32>
// CHECK:         tir.vload %a[8] : vector<3xi32>
// CHECK-COUNT-5: arith.extsi {{.*}} to vector<2xi64>
// CHECK:         arith.extsi {{.*}} to vector<1xi64>
// CHECK:         tir.vstore {{.*}}, %long[10] mask
// Eleven bytes fit in one register, so their pieces are joined.
// CHECK:         tir.shuffle {{.*}} [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
// CHECK:         tir.vstore {{.*}}, %bytes[0]
// CHECK-COUNT-2: tir.reduce sum
// CHECK-NOT:     tir.reduce
func.func @mixed(%a: !tir.buffer<[11], i32>, %long: !tir.buffer<[11], i64>, %bytes: !tir.buffer<[11], i8>,
                 %reversed: !tir.buffer<[11], i32>) -> i32 {
  %x = tir.vload %a[0] : vector<11xi32>
  %zero = arith.constant dense<0> : vector<11xi32>
  %positive = arith.cmpi sgt, %x, %zero : vector<11xi32>
  %wide = arith.extsi %x : vector<11xi32> to vector<11xi64>
  tir.vstore %wide, %long[0] mask %positive
  %narrow = arith.trunci %x : vector<11xi32> to vector<11xi8>
  tir.vstore %narrow, %bytes[0]
  %ten = arith.constant 10 : index
  %back = arith.constant -1 : index
  %downwards = tir.ramp %ten, %back : vector<11xindex>
  tir.scatter %x, %reversed[0] offsets %downwards
  %sum = tir.reduce sum %x : i32
  return %sum : i32
}

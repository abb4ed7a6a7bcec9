// RUN: terrace-opt %s --lower-blocks | FileCheck %s
// RUN: %each-step %s --entry row_sums --input '[[1,2],[3,4]]' --input '[50,60]' > %t
// RUN: %each-step %s --entry row_sums --input '[[],[]]' --input '[50,60]' >> %t
// RUN: %each-step %s --entry split_twice --input '[1,2,3,4,5,6,7,8,9,10]' >> %t
// RUN: %each-step %s --entry running --input '[1,2,3]' >> %t
// RUN: FileCheck %s --check-prefix=RESULT --input-file %t

// The init runs once for each row, before the reduce loop, even where that is empty.
// CHECK-LABEL: func.func @row_sums(
// CHECK-NEXT:    tir.for parallel %i : m assume_independent {
// CHECK-NEXT:      %zero = arith.constant
// CHECK-NEXT:      tir.store %zero, %y[%i]
// CHECK-NEXT:    }
// CHECK-NEXT:    tir.for %k : n {
// CHECK-NEXT:      tir.for parallel %i : m assume_independent {
// CHECK:             %term = arith.mulf %a, %one fastmath<contract> : f32
// CHECK:             %new = arith.addf %old, %term fastmath<reassoc,contract> : f32
// RESULT:      f32[2] = [3, 7]
// RESULT-NEXT: f32[2] = [0, 0]
func.func @row_sums(%x: !tir.buffer<[m, n], f32>, %y: !tir.buffer<[m], f32>) {
  tir.for %k : n {
    tir.for parallel %i : m {
      tir.block "sum" [%vi = %i] reduce [%vk = %k] {
        tir.init {
          %zero = arith.constant 0.0 : f32
          tir.store %zero, %y[%vi]
        }
        %one = arith.constant 1.0 : f32
        %a = tir.load %x[%vi, %vk]
        %term = arith.mulf %a, %one : f32
        %old = tir.load %y[%vi]
        %new = arith.addf %old, %term : f32
        tir.store %new, %y[%vi]
      }
    }
  }
  return
}

// Split by 6 and again by 4. Without the inner guard the sum would be 70.
// CHECK-LABEL: func.func @split_twice(
// CHECK:         tir.if [%a * 6 + %b * 4 + %c < n, %b * 4 + %c < 6] {
// CHECK-NEXT:      tir.load %x[%a * 6 + %b * 4 + %c]
// RESULT-NEXT: i32 = 55
func.func @split_twice(%x: !tir.buffer<[n], i32>, %y: !tir.buffer<[], i32>) {
  tir.for %a : (n + 5) floordiv 6 {
    tir.for %b : 2 {
      tir.for unroll %c : 4 {
        tir.block "sum" reduce [%k = %a * 6 + %b * 4 + %c] where [%a * 6 + %b * 4 + %c < n, %b * 4 + %c < 6] {
          %term = tir.load %x[%k]
          %old = tir.load %y[]
          %new = arith.addi %old, %term : i32
          tir.store %new, %y[]
        }
      }
    }
  }
  return
}

// Neither an ordered axis, nor a sum whose partial results are seen, may be regrouped.
// CHECK-LABEL: func.func @running(
// CHECK-NOT:     fastmath
// RESULT-NEXT: f32 = 12
// RESULT-NEXT: f32[3] = [7, 9, 12]
func.func @running(%x: !tir.buffer<[n], f32>, %total: !tir.buffer<[], f32>, %seen: !tir.buffer<[n], f32>) {
  tir.for %k : n {
    tir.block "ordered" ordered [%vk = %k] {
      %term = tir.load %x[%vk]
      %old = tir.load %total[]
      %new = arith.addf %old, %term : f32
      tir.store %new, %total[]
    }
  }
  tir.for %k : n {
    tir.block "watched" reduce [%vk = %k] {
      %term = tir.load %x[%vk]
      %old = tir.load %total[]
      %new = arith.addf %old, %term : f32
      tir.store %new, %total[]
      tir.store %new, %seen[%vk]
    }
  }
  return
}

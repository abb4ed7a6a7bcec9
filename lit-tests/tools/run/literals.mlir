// DEFINE: %{bytes} = terrace-run %s --target interp --entry bytes --input
// DEFINE: %{half} = terrace-run %s --target interp --entry half --input

func.func @bytes(%x: !te.tensor<[m, n], i8>) -> !te.tensor<[m, n], i8> {
  return %x : !te.tensor<[m, n], i8>
}

func.func @half(%x: f16) -> f16 {
  return %x : f16
}

// RUN: %{bytes} '[ [255, -128], [0x10, true] ]' | FileCheck %s --check-prefix BYTES
// BYTES: i8[2, 2] = [ [-1, -128], [16, 1] ]
// RUN: %{bytes} '[]' --dim n=3 | FileCheck %s --check-prefix EMPTY
// EMPTY: i8[0, 3] = []
// RUN: %{half} -inf | FileCheck %s --check-prefix INFINITY
// INFINITY: f16 = -inf
// RUN: %{half} 2049.00000000000000000001 | FileCheck %s --check-prefix ROUNDED
// ROUNDED: f16 = 2050

// RUN: not %{bytes} '[[256]]' 2> %t
// RUN: not %{bytes} '[[1.5]]' 2>> %t
// RUN: not %{bytes} '[[1,2],[3]]' 2>> %t
// RUN: not %{bytes} '[[1],2]' 2>> %t
// RUN: not %{bytes} '[[1,[2]]]' 2>> %t
// RUN: not %{bytes} '[[1][2]]' 2>> %t
// RUN: not %{bytes} '[[1]' 2>> %t
// RUN: not %{bytes} '[[1]]]' 2>> %t
// RUN: not %{half} 70000 2>> %t
// RUN: FileCheck %s < %t
// CHECK: error: in the input for %x: expected an integer from -128 to 255 for i8, found 256
// CHECK: expected an integer for i8, found `1.5`
// CHECK: expected 2 items in each list of axis 1, found 1
// CHECK: expected `[`, found `2`
// CHECK: expected a number, found `[`
// CHECK: expected `,` or `]`, found `[`
// CHECK: expected `]`, found the end
// CHECK: expected the end, found `]`
// CHECK: expected a number that fits f16, found 70000

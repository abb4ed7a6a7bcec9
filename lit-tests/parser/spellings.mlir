// RUN: terrace-opt %s --allow-unregistered-dialect | FileCheck %s
// RUN: mlir-opt %s --allow-unregistered-dialect > %t
// RUN: terrace-opt %s --allow-unregistered-dialect | mlir-opt --allow-unregistered-dialect | diff %t -
// Texts that print differently from how they are written, and mean what they mean upstream.

#four = 4 : i8
#map = affine_map<(d0) -> (d0 * 2)>
!element = f32
!signature = (i32) -> ()

// CHECK: module {
// CHECK-NEXT: {a = [4 : i8, [4 : i8]], b = memref<4xf32, affine_map<(d0) -> (d0 * 2)>>}
"user.aliases"() {a = [#four, [#four]], b = memref<4x!element, #map>} : () -> ()

// CHECK-NEXT: {a = 1 : i64, b = 2.500000e+00 : f64, c = -1 : i8, d = -1 : i32, e = true, f = 1.000000e+00 : f32}
"user.numbers"() {a = 1, b = 2.5, c = 255 : i8, d = 0xFFFFFFFF : i32, e = 1 : i1, f = 0x3F800000 : f32} : () -> ()

// CHECK-NEXT: {a, b = "\0A\09\22A", c = @plain}
"user.strings"() {"c" = @"plain", b = "\n\t\"\41", a = unit} : () -> ()

// CHECK-NEXT: {a = dense<[1, 2]> : tensor<2xi16>, b = dense<1.000000e+00> : tensor<3xf32>, c = dense<5> : tensor<2xi8>}
"user.dense"() {a = dense<"0x01000200"> : tensor<2xi16>, b = dense<"0x0000803F"> : tensor<3xf32>,
                c = dense<[5, 5]> : tensor<2xi8>} : () -> ()

// CHECK-NEXT: {a = dense<[true, false, true]> : tensor<3xi1>, b = tensor<4x?xf32>}
"user.packed"() {a = dense<"0x05"> : tensor<3xi1>, b = tensor <4 x ? x f32>} : () -> ()

// CHECK-NEXT: %x = "user.one"() : () -> i32
// CHECK-NEXT: "user.line"(%x) : (i32) -> ()
// CHECK-NEXT: "user.empty"() : () -> ()
%x = "user.one"() : () -> (i32) "user.line"(%x#0) : !signature "user.empty"() {} : () -> ()

// CHECK-NEXT: "user.key"() {return} : () -> ()
"user.key"() {return} : () -> ()

// CHECK-NEXT: func.func @key_or_op(%a: i32 {func.return}) {
// CHECK-NEXT:   return
// CHECK-NEXT: }
func.func @key_or_op(%a: i32 {func.return}) {return}

// CHECK-NEXT: %0 = "user.unnamed"() : () -> i32
"user.unnamed"() : () -> i32

// CHECK-NEXT: func.func @one_line() -> i32 {
// CHECK-NEXT:   %a = arith.constant 1 : i32
// CHECK-NEXT:   %b = arith.addi %a, %a : i32
// CHECK-NEXT:   return %b : i32
func.func @one_line() -> i32 { %a = arith.constant 1 : i32 %b = arith.addi %a, %a : i32 return %b : i32 }

// CHECK:      func.func @many_lines(%a: i32, %b: i32) -> i32 {
// CHECK-NEXT:   %sum = arith.addi %a, %b overflow<nsw> : i32
// CHECK-NEXT:   return %sum : i32
func.func @many_lines(%a: i32,  // A comment may hold { or ".
                      %b: i32)
    -> i32
{
  %sum =
    arith.addi
      %a,
      %b
      overflow<nsw>
      : i32
  func.return
    %sum : i32
}

// RUN: terrace-opt %s --allow-unregistered-dialect > %t
// RUN: FileCheck %s < %t
// RUN: terrace-opt %t --allow-unregistered-dialect | diff %t -
// RUN: mlir-opt %t --allow-unregistered-dialect | FileCheck %s
// What Terrace does not read it still carries: the text of foreign attributes, and a file's metadata.

#width = 32 : i8
!element = f32

// Definitions of aliases are not printed, so their uses in foreign text are expanded.
// CHECK: a = #user.layout<32 : i8, !user.vector<f32>>
// CHECK-SAME: b = dense_resource<blob> : tensor<1xi32>
"user.op"() {a = #user.layout<#width, !user.vector<!element>>, b = dense_resource<blob> : tensor<1xi32>} : () -> ()

// CHECK: {-#
// CHECK: blob: "0x040000002A000000"
// CHECK: #-}
{-#
  dialect_resources: {
    builtin: {
      blob: "0x040000002A000000"
    }
  }
#-}

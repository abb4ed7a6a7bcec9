// DEFINE: %{refused} = sh -c 'terrace-run "$@" 2>&1; echo "exit $?"' - %s --target interp

func.func @first(%x: !te.tensor<[m, n], f32>) -> !te.tensor<[m, n], f32> {
  return %x : !te.tensor<[m, n], f32>
}

func.func @second() {
  return
}

// RUN: %{refused} > %t
// CHECK: error: choose a function with --entry: one of @first, @second
// CHECK: exit 2
// RUN: %{refused} --entry third >> %t
// CHECK: error: expected one of @first, @second for --entry, found @third
// CHECK: exit 2
// RUN: %{refused} --entry first --dim m=2 >> %t
// CHECK: error: nothing gives a value to `n`: pass --dim n=N
// CHECK: exit 2
// RUN: %{refused} --entry first --dim k=2 >> %t
// CHECK: error: --dim names `k`, which is no extent of @first; it has: m, n
// CHECK: exit 2
// RUN: %{refused} --entry first --dim m=2,m=3 >> %t
// CHECK: error: --dim gives `m` two values
// CHECK: exit 2
// RUN: %{refused} --entry first --dim m=-1 >> %t
// CHECK: expected a whole number from 0
// CHECK: exit 2
// RUN: %{refused} --entry first --input y=1 >> %t
// CHECK: error: --input names %y, which is no parameter of @first; it has: %x
// CHECK: exit 2
// RUN: %{refused} --entry first --input x=1 --input x=2 >> %t
// CHECK: error: --input gives %x twice
// CHECK: exit 2
// RUN: %{refused} --entry second --output %t.npy >> %t
// CHECK: error: too many --output files for @second: expected at most 0, found 1
// CHECK: exit 2
// RUN: %{refused} --entry first --dim m=4294967296,n=4294967296 >> %t
// CHECK: error: cannot make %x: {{.*}} its size overflows 64 bits
// CHECK: exit 1
// RUN: FileCheck %s < %t

// RUN: terrace-run --help | FileCheck %s --check-prefix HELP
// HELP: Examples:
// HELP-NEXT: terrace-run matmul.mlir

// In order, the product is 0. Regrouped, 300 * 300 overflows f16, and 0 times that is NaN: both agree.
// RUN: terrace-run %s --target interp --schedule halves --check --input '[0,1,300,300]' | FileCheck %s --check-prefix=OVERFLOW
// RUN: terrace-run %s --target interp --schedule halves --check --input '[0,1,3,3]' | FileCheck %s

// OVERFLOW: check passed: 1 element (1 with no bound to check)
// CHECK: check passed: 1 element (1 bit for bit)
func.func @f(%x: !te.tensor<[4], f16>) -> !te.tensor<[], f16> {
  %y = te.compute "y" [] product [%k : 4] : f16 {
    %a = te.read %x[%k]
    te.yield %a
  }
  return %y : !te.tensor<[], f16>
}

sched.sequence @halves for @f {
  %y = sched.block "y"
  %k = sched.loops %y
  %ko, %ki = sched.split %k by [2]
  %partial = sched.rfactor %ko
}

// RUN: terrace-opt %s --mlir-print-debuginfo > %t
// RUN: FileCheck %s < %t
// RUN: terrace-opt %t --mlir-print-debuginfo | diff %t -
// Upstream prints most locations as aliases, and defines them after their uses.
// RUN: mlir-opt %t --mlir-print-debuginfo | terrace-opt - --mlir-print-debuginfo | FileCheck %s

#early = loc("early.py":1:2)

// CHECK: func.func @f(%{{.*}}: i32 loc("early.py":1:2)) {
func.func @f(%a: i32 loc(#early)) {
  // CHECK-NEXT: loc("{{.*}}locations.mlir":[[@LINE+1]]:8)
  %0 = arith.constant 0 : i32
  // CHECK-NEXT: loc(unknown)
  %1 = arith.constant 1 : i32 loc(unknown)
  // CHECK-NEXT: loc("a.py":3:4 to 5:6)
  %2 = arith.constant 2 : i32 loc("a.py":3:4 to 5:6)
  // CHECK-NEXT: loc("a.py":3:4 to :9)
  %3 = arith.constant 3 : i32 loc("a.py" : 3 : 4 to :9)
  // CHECK-NEXT: loc("name"("a.py":7:8))
  %4 = "arith.constant"() <{value = 4 : i32}> : () -> i32 loc("name"("a.py":7:8))
  // CHECK-NEXT: loc(fused<"pass">["one", "early.py":1:2])
  %5 = arith.constant 5 : i32 loc(fused<"pass">["one", #early])
  // CHECK-NEXT: return loc(callsite("callee" at "early.py":1:2))
  return loc(#late)
// CHECK-NEXT: } loc("function")
} loc("function")

#late = loc(callsite("callee" at #early))

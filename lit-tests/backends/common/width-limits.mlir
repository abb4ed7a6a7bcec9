// Every target refuses a width outside the limits, where its type is, and in the same words.
// DEFINE: %{entry} =
// DEFINE: %{on} = not terrace-run %s --entry %{entry} --target
// DEFINE: %{refused} = %{on} interp 2>&1 | FileCheck %s --check-prefix %{entry} \
// DEFINE:   && %{on} llvm 2>&1 | FileCheck %s --check-prefix %{entry} \
// DEFINE:   && %{on} c 2>&1 | FileCheck %s --check-prefix %{entry}

// REDEFINE: %{entry} = ELEMENT
// RUN: %{refused}
// ELEMENT:      error: cannot compile an integer of 4097 bits: the limits are 1 and 4096
// ELEMENT-NEXT: width-limits.mlir:[[#@LINE+1]]:
func.func @ELEMENT(%x: !tir.buffer<[1], ui4097>) {
  return
}

// REDEFINE: %{entry} = EMPTY
// RUN: %{refused}
func.func @EMPTY(%x: i8) -> i8 {
  // EMPTY:      error: cannot compile an integer of 0 bits: the limits are 1 and 4096
  // EMPTY-NEXT: width-limits.mlir:[[#@LINE+1]]:
  %none = arith.trunci %x : i8 to i0
  %y = arith.extui %none : i0 to i8
  return %y : i8
}

// REDEFINE: %{entry} = LANES
// RUN: %{refused}
func.func @LANES(%x: i8) -> i8 {
  %v = tir.broadcast %x : vector<2xi8>
  // LANES:      error: cannot compile an integer of 8192 bits: the limits are 1 and 4096
  // LANES-NEXT: width-limits.mlir:[[#@LINE+1]]:
  %wide = arith.extui %v : vector<2xi8> to vector<2xi8192>
  return %x : i8
}

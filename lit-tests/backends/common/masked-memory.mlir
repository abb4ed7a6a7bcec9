// Masked and indexed accesses, for elements that are stored at their own width, wider, or as limbs.
// DEFINE: %{type} =
// DEFINE: %{scalar} =
// DEFINE: %{on-c} = %sanitized gcc terrace-run %t.mlir --target c --dim n=11 --check \
// DEFINE:   && terrace-run %t.mlir --target c --dim n=11 --check
// DEFINE: %{check} = sed 's/ELEMENT/%{type}/g; s/SCALAR/%{scalar}/g' %s > %t.mlir \
// DEFINE:   && terrace-run %t.mlir --dim n=11 --check \
// DEFINE:   && %{on-c} \
// DEFINE:   && terrace-run %t.mlir --dim n=3 --check --bounds-checks \
// DEFINE:   && terrace-compile %t.mlir --target llvm:x86-64 --emit object -o %t.o \
// DEFINE:   && terrace-compile %t.mlir --target llvm:x86-64-v3 --emit object -o %t.o \
// DEFINE:   && terrace-compile %t.mlir --target llvm:cortex-a76 --emit object -o %t.o

// REDEFINE: %{type} = i1
// REDEFINE: %{scalar} = i1
// RUN: %{check}
// REDEFINE: %{type} = si5
// REDEFINE: %{scalar} = i5
// RUN: %{check}
// REDEFINE: %{type} = ui26
// REDEFINE: %{scalar} = i26
// RUN: %{check}
// REDEFINE: %{type} = bf16
// REDEFINE: %{scalar} = bf16
// RUN: %{check}
// REDEFINE: %{type} = f32
// REDEFINE: %{scalar} = f32
// RUN: %{check}
// REDEFINE: %{type} = si100
// REDEFINE: %{scalar} = i100
// RUN: %{check}
// REDEFINE: %{on-c} = true
// REDEFINE: %{type} = ui130
// REDEFINE: %{scalar} = i130
// RUN: %{check}

func.func @move(%a: !tir.buffer<[n], ELEMENT>, %copy: !tir.buffer<[n], ELEMENT>,
                %reversed: !tir.buffer<[n], ELEMENT>, %padded: !tir.buffer<[8], ELEMENT>) {
  %one = arith.constant 1 : index
  %back = arith.constant -1 : index
  %zero = arith.constant 0 : index
  %length = tir.index n
  %lengths = tir.broadcast %length : vector<8xindex>
  %downwards = tir.ramp %zero, %back : vector<8xindex>
  tir.for %i : (n + 7) floordiv 8 {
    %start = tir.index 8 * %i
    %positions = tir.ramp %start, %one : vector<8xindex>
    %inside = arith.cmpi slt, %positions, %lengths : vector<8xindex>
    %x = tir.vload %a[8 * %i] mask %inside : vector<8xSCALAR>
    tir.vstore %x, %copy[8 * %i] mask %inside
    tir.scatter %x, %reversed[n - 1 - 8 * %i] offsets %downwards mask %inside
    %y = tir.gather %a[n - 1 - 8 * %i] offsets %downwards mask %inside else %x : vector<8xSCALAR>
    tir.vstore %y, %padded[0]
  }
  return
}

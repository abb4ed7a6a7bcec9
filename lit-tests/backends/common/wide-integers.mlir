// Wide integers in every place that a value can be. Each op's arithmetic is tested in tools/run/tests.
// RUN: %every-target %s --dim n=5
// RUN: sed s/i600/i200/g %s > %t.mlir
// RUN: %every-target %t.mlir --dim n=5

// The 64-bit limbs of a GPU, where a product has no wider type to go to.
// RUN: terrace-run %s --dim n=5 --target interp --output %t.0 --output %t.1 --output %t.2 --output %t.3
// RUN: terrace-opt %s --te-to-tir --expand-wide-integers -o %t.limbs.mlir
// RUN: not grep 'i128' %t.limbs.mlir
// RUN: %python -c "import numpy as np; np.save('%t.by.npy', np.arange(3, 13, dtype=np.uint64) ** 3)"
// DEFINE: %{inputs} = --target interp --input %t.1 --input %t.1 --input %t.by.npy
// RUN: terrace-run %s %{inputs} --output %t.a0 --output %t.a1 --output %t.a2 --output %t.a3
// RUN: terrace-run %t.limbs.mlir %{inputs} --output %t.b0 --output %t.b1 --output %t.b2 --output %t.b3
// RUN: %python -c "import numpy as np; assert all(np.load(f'%t.a{i}').tobytes() == np.load(f'%t.b{i}').tobytes() for i in range(4))"

func.func private @spread(%x: i600, %small: i8, %v: vector<2xi600>) -> (i8, vector<2xi600>, i600) {
  %both = tir.broadcast %x : vector<2xi600>
  %products = arith.muli %both, %v : vector<2xi600>
  %total = tir.reduce umax %products : i600
  return %small, %products, %total : i8, vector<2xi600>, i600
}

func.func @places(%a: !tir.buffer<[n], ui600>, %b: !tir.buffer<[n], ui600>, %by: i600,
                  %rows: !tir.buffer<[2, 4], i600>, %small: !tir.buffer<[2], i8>) -> i600 {
  %table = tir.constant dense<[-3, 0x123456789abcdef0123456789abcdef]> : tensor<2xi600>
  %seventy = arith.constant 70 : i600
  tir.for %i : n {
    // Each is read before the other is written, and a shift in place does not read its own result.
    %x = tir.load %a[%i]
    %y = tir.load %b[%i + 1] if [%i + 1 < n] else %by
    %z = tir.load %b[%i]
    %shifted = arith.shli %z, %seventy : i600
    tir.store %shifted, %b[%i]
    %is_less = arith.cmpi slt, %x, %y : i600
    %chosen, %flag = tir.if %is_less -> (i600, i1) {
      %entry = tir.load %table[%i mod 2]
      tir.yield %entry, %is_less
    } else {
      %mixed = arith.xori %x, %z : i600
      tir.yield %mixed, %is_less
    }
    %picked = arith.select %flag, %y, %z : i600
    %quotient = arith.divsi %picked, %chosen : i600
    %sum = arith.addi %quotient, %chosen : i600
    tir.store %sum, %a[%i]
  }
  %mask = arith.constant dense<[true, false]> : vector<2xi1>
  %offsets = arith.constant dense<[3, 0]> : vector<2xindex>
  %fill = tir.pack %seventy, %by : vector<2xi600>
  %read = tir.vload %a[1] mask %mask else %fill : vector<2xi600>
  %gathered = tir.gather %b[1] offsets %offsets : vector<2xi600>
  %mixed = tir.shuffle %read, %gathered [2, 1]
  %low = arith.trunci %by : i600 to i8
  %same, %products, %total = tir.call @spread(%by, %low, %mixed) : i8, vector<2xi600>, i600
  %narrow = arith.trunci %products : vector<2xi600> to vector<2xi8>
  tir.vstore %narrow, %small[0]
  tir.store %same, %small[1]
  tir.vstore %read, %rows[0, 0] mask %mask
  tir.scatter %products, %rows[0, 3] offsets %offsets
  %row = tir.view %rows at 4 : !tir.buffer<[4], i600>
  %lane = tir.extract %gathered[1]
  tir.store %lane, %row[1]
  return %total : i600
}

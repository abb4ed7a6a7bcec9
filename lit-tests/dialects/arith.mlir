// RUN: %round-trip %s | %same-as %s
// Upstream reads the same custom form, and its generic form means the same here.
// RUN: mlir-opt %s --mlir-print-op-generic | terrace-opt - | mlir-opt > %t
// RUN: mlir-opt %s | diff %t -

module {
  func.func @constants() {
    %0 = arith.constant true
    %1 = arith.constant false
    %2 = arith.constant -2147483648 : i32
    %3 = arith.constant 7 : index
    %4 = arith.constant 1267650600228229401496703205377 : i128
    %5 = arith.constant -0.000000e+00 : f32
    %6 = arith.constant 1.0000001e+00 : f32
    %7 = arith.constant 3.141592653589793e+00 : f64
    %8 = arith.constant 0x7C00 : f16
    %9 = arith.constant 0xFF80 : bf16
    %10 = arith.constant 0x7FC00001 : f32
    %11 = arith.constant dense<[1, 2, 3, 4]> : vector<4xi8>
    %12 = arith.constant dense<1.500000e+00> : vector<8xf32>
    %13 = arith.constant {note} 1 : i5
    return
  }

  func.func @integers(%a: i32, %b: i32, %v: vector<4xi64>, %i: index) {
    %0 = arith.addi %a, %b : i32
    %1 = arith.subi %a, %b : i32
    %2 = arith.muli %a, %b : i32
    %3 = arith.shli %a, %b : i32
    %4 = arith.divsi %a, %b : i32
    %5 = arith.divui %a, %b : i32
    %6 = arith.remsi %a, %b : i32
    %7 = arith.remui %a, %b : i32
    %8 = arith.floordivsi %a, %b : i32
    %9 = arith.ceildivsi %a, %b : i32
    %10 = arith.ceildivui %a, %b : i32
    %11 = arith.shrsi %a, %b : i32
    %12 = arith.shrui %a, %b : i32
    %13 = arith.andi %a, %b : i32
    %14 = arith.ori %a, %b : i32
    %15 = arith.xori %a, %b : i32
    %16 = arith.maxsi %a, %b : i32
    %17 = arith.minsi %a, %b : i32
    %18 = arith.maxui %a, %b : i32
    %19 = arith.minui %a, %b : i32
    %20 = arith.addi %a, %b overflow<nsw> : i32
    %21 = arith.muli %v, %v overflow<nsw,nuw> {note = "kept"} : vector<4xi64>
    %22 = arith.subi %i, %i : index
    return
  }

  func.func @floats(%a: f32, %b: f32, %v: vector<4xbf16>) {
    %0 = arith.addf %a, %b : f32
    %1 = arith.subf %a, %b : f32
    %2 = arith.mulf %a, %b : f32
    %3 = arith.divf %a, %b : f32
    %4 = arith.remf %a, %b : f32
    %5 = arith.maximumf %a, %b : f32
    %6 = arith.minimumf %a, %b : f32
    %7 = arith.maxnumf %a, %b : f32
    %8 = arith.minnumf %a, %b : f32
    %9 = arith.negf %a : f32
    %10 = arith.addf %a, %b fastmath<fast> : f32
    %11 = arith.mulf %v, %v fastmath<reassoc,nnan,contract> : vector<4xbf16>
    return
  }

  func.func @comparisons(%a: i8, %x: f16, %v: vector<2xf64>, %c: i1, %m: vector<2xi1>) {
    %0 = arith.cmpi eq, %a, %a : i8
    %1 = arith.cmpi ne, %a, %a : i8
    %2 = arith.cmpi slt, %a, %a : i8
    %3 = arith.cmpi sle, %a, %a : i8
    %4 = arith.cmpi sgt, %a, %a : i8
    %5 = arith.cmpi sge, %a, %a : i8
    %6 = arith.cmpi ult, %a, %a : i8
    %7 = arith.cmpi ule, %a, %a : i8
    %8 = arith.cmpi ugt, %a, %a : i8
    %9 = arith.cmpi uge, %a, %a : i8
    %10 = arith.cmpf false, %x, %x : f16
    %11 = arith.cmpf oeq, %x, %x : f16
    %12 = arith.cmpf ogt, %x, %x : f16
    %13 = arith.cmpf oge, %x, %x : f16
    %14 = arith.cmpf olt, %x, %x : f16
    %15 = arith.cmpf ole, %x, %x : f16
    %16 = arith.cmpf one, %x, %x : f16
    %17 = arith.cmpf ord, %x, %x : f16
    %18 = arith.cmpf ueq, %x, %x : f16
    %19 = arith.cmpf ugt, %x, %x : f16
    %20 = arith.cmpf uge, %x, %x : f16
    %21 = arith.cmpf ult, %x, %x : f16
    %22 = arith.cmpf ule, %x, %x : f16
    %23 = arith.cmpf une, %x, %x : f16
    %24 = arith.cmpf uno, %x, %x : f16
    %25 = arith.cmpf true, %x, %x : f16
    %26 = arith.cmpf olt, %v, %v fastmath<nnan,ninf> : vector<2xf64>
    %27 = arith.select %c, %a, %a : i8
    %28 = arith.select %c, %v, %v : vector<2xf64>
    %29 = arith.select %m, %v, %v {note} : vector<2xi1>, vector<2xf64>
    return
  }

  func.func @casts(%a: i16, %i: index, %x: f32, %v: vector<4xi8>) {
    %0 = arith.extsi %a : i16 to i64
    %1 = arith.extui %v : vector<4xi8> to vector<4xi512>
    %2 = arith.trunci %a : i16 to i1
    %3 = arith.trunci %a overflow<nuw> : i16 to i8
    %4 = arith.index_cast %a : i16 to index
    %5 = arith.index_castui %i : index to i16
    %6 = arith.sitofp %a : i16 to f32
    %7 = arith.uitofp %a : i16 to bf16
    %8 = arith.fptosi %x : f32 to i8
    %9 = arith.fptoui %x : f32 to i64
    %10 = arith.bitcast %x : f32 to i32
    %11 = arith.extf %x : f32 to f64
    %12 = arith.truncf %x fastmath<contract> : f32 to f16
    return
  }
}

// linalg.generic on tensors, as front ends write it.

#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#kept = affine_map<(i, j) -> (i, 0)>
#line = affine_map<(i) -> (i)>
#map = {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
#rows = {indexing_maps = [#each, #row], iterator_types = ["parallel", "reduction"]}
#two_rows = {indexing_maps = [#each, #row, #row], iterator_types = ["parallel", "reduction"]}

func.func @argmax(%x: tensor<6x9xf32>) -> (tensor<6xf32>, tensor<6xi64>) {
  %lowest = arith.constant dense<0xFF800000> : tensor<6xf32>
  %nowhere = arith.constant dense<0> : tensor<6xi64>
  %best:2 = linalg.generic #two_rows ins(%x : tensor<6x9xf32>) outs(%lowest, %nowhere : tensor<6xf32>, tensor<6xi64>) {
  ^bb0(%in: f32, %so_far: f32, %place: i64):
    %j = linalg.index 1 : index
    %here = arith.index_cast %j : index to i64
    %greater = arith.maximumf %in, %so_far : f32
    %is_better = arith.cmpf ogt, %in, %so_far : f32
    %at = arith.select %is_better, %here, %place : i64
    linalg.yield %greater, %at : f32, i64
  } -> (tensor<6xf32>, tensor<6xi64>)
  return %best#0, %best#1 : tensor<6xf32>, tensor<6xi64>
}

// The combiner takes three values, of which only one has the type of the result.
func.func @horner(%x: tensor<4x6xf32>, %n: tensor<4x6xi32>) -> tensor<4xf32> {
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %y = linalg.generic {indexing_maps = [#each, #each, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x, %n : tensor<4x6xf32>, tensor<4x6xi32>) outs(%ones : tensor<4xf32>) {
  ^bb0(%in: f32, %count: i32, %so_far: f32):
    %zero = arith.constant 0 : i32
    %is_used = arith.cmpi sgt, %count, %zero : i32
    %term = arith.sitofp %count : i32 to f32
    %scaled = arith.mulf %so_far, %in : f32
    %next = arith.subf %scaled, %term : f32
    %kept = arith.select %is_used, %next, %so_far : f32
    linalg.yield %kept : f32
  } -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func @subtract_from(%x: tensor<?x?xi32>, %start: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %y = linalg.generic #rows ins(%x : tensor<?x?xi32>) outs(%start : tensor<?xi32>) {
  ^bb0(%in: i32, %so_far: i32):
    %next = arith.subi %in, %so_far : i32
    linalg.yield %next : i32
  } -> tensor<?xi32>
  return %y, %start : tensor<?xi32>, tensor<?xi32>
}

func.func @moments(%x: tensor<5x40xf32>) -> (tensor<5xf32>, tensor<5xf32>) {
  %zeros = arith.constant dense<0.0> : tensor<5xf32>
  %sum, %squares = linalg.generic #two_rows ins(%x : tensor<5x40xf32>) outs(%zeros, %zeros : tensor<5xf32>, tensor<5xf32>) {
  ^bb0(%in: f32, %first: f32, %second: f32):
    %more = arith.addf %in, %first : f32
    %fused = math.fma %in, %in, %second : f32
    linalg.yield %more, %fused : f32, f32
  } -> (tensor<5xf32>, tensor<5xf32>)
  return %sum, %squares : tensor<5xf32>, tensor<5xf32>
}

// The root of a negative number is NaN, which maxnumf passes over.
func.func @greatest_root(%x: tensor<7x3xf32>) -> tensor<7x1xf32> {
  %start = arith.constant dense<-5.0> : tensor<7x1xf32>
  %y = linalg.generic {indexing_maps = [#each, #kept], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<7x3xf32>) outs(%start : tensor<7x1xf32>) {
  ^bb0(%in: f32, %so_far: f32):
    %root = math.sqrt %in : f32
    %next = arith.maxnumf %root, %so_far : f32
    linalg.yield %next : f32
  } -> tensor<7x1xf32>
  return %y : tensor<7x1xf32>
}

func.func @embedding(%table: tensor<4x20xf32>, %at: tensor<?xi64>) -> tensor<?x20xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %n = tensor.dim %at, %c0 : tensor<?xi64>
  %empty = tensor.empty(%n) : tensor<?x20xf32>
  %rows = linalg.generic {indexing_maps = [#row, #each], iterator_types = ["parallel", "parallel"]}
      ins(%at : tensor<?xi64>) outs(%empty : tensor<?x20xf32>) {
  ^bb0(%id: i64, %out: f32):
    %i = arith.index_cast %id : i64 to index
    %j = linalg.index 1 : index
    %is_below = arith.cmpi slt, %i, %c4 : index
    cf.assert %is_below, "index must be smaller than dim size"
    %is_natural = arith.cmpi sge, %id, %zero : i64
    cf.assert %is_natural, "index must be larger or equal to 0"
    %value = tensor.extract %table[%i, %j] : tensor<4x20xf32>
    linalg.yield %value : f32
  } -> tensor<?x20xf32>
  return %rows : tensor<?x20xf32>
}

func.func @causal_mask(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %lowest = arith.constant 0xFF800000 : f32
  %y = linalg.generic #map ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %row = arith.index_cast %i : index to i64
    %column = arith.index_cast %j : index to i64
    %is_seen = arith.cmpi sle, %column, %row : i64
    %value = arith.select %is_seen, %in, %lowest : f32
    linalg.yield %value : f32
  } -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// Narrow integers wrap, and division truncates, even where they come from an index.
func.func @index_arithmetic() -> (tensor<40xi8>, tensor<40xi64>) {
  %bytes = tensor.empty() : tensor<40xi8>
  %words = tensor.empty() : tensor<40xi64>
  %r:2 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      outs(%bytes, %words : tensor<40xi8>, tensor<40xi64>) {
  ^bb0(%byte: i8, %word: i64):
    %i = linalg.index 0 : index
    %small = arith.index_cast %i : index to i8
    %seven = arith.constant 7 : i8
    %wrapped = arith.muli %small, %seven : i8
    %third = arith.constant 3 : i8
    %quotient = arith.divsi %wrapped, %third : i8
    %twenty = index.constant 20
    %three = index.constant 3
    %centred = index.sub %i, %twenty
    %rest = index.rems %centred, %three
    %wide = index.casts %rest : index to i64
    %factor = arith.constant 6364136223846793005 : i64
    %hash = arith.muli %wide, %factor : i64
    %by = arith.constant 33 : i64
    %high = arith.shrui %hash, %by : i64
    linalg.yield %quotient, %high : i8, i64
  } -> (tensor<40xi8>, tensor<40xi64>)
  return %r#0, %r#1 : tensor<40xi8>, tensor<40xi64>
}

// How torch-mlir broadcasts an axis whose size it does not know.
func.func @checked_add(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %m = tensor.dim %b, %c0 : tensor<?xf32>
  %wide_n = arith.index_cast %n : index to i64
  %wide_m = arith.index_cast %m : index to i64
  %agree = arith.cmpi eq, %wide_n, %wide_m : i64
  cf.assert %agree, "mismatched size for broadcast"
  %size = arith.index_cast %wide_m : i64 to index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %sum = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%a : tensor<?xf32>) outs(%empty : tensor<?xf32>) {
  ^bb0(%in: f32, %out: f32):
    %i = linalg.index 0 : index
    %is_one = arith.cmpi eq, %m, %c1 : index
    %at = arith.select %is_one, %c0, %i : index
    %other = tensor.extract %b[%at] : tensor<?xf32>
    %both = arith.addf %in, %other : f32
    linalg.yield %both : f32
  } -> tensor<?xf32>
  return %sum : tensor<?xf32>
}

func.func private @gelu(%x: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %root = arith.constant 0.70710678 : f32
  %scaled = arith.mulf %x, %root : f32
  %erf = math.erf %scaled : f32
  %share = math.fma %erf, %half, %half : f32
  %y = arith.mulf %x, %share fastmath<nnan, contract> : f32
  return %y : f32
}

func.func private @activate(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = linalg.generic #map ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    %zero = arith.constant 0.0 : f32
    %is_positive = arith.cmpf ogt, %in, %zero : f32
    %value = scf.if %is_positive -> f32 {
      %bent = func.call @gelu(%in) : (f32) -> f32
      scf.yield %bent : f32
    } else {
      %three = arith.constant 3 : i64
      %cube = math.fpowi %out, %three : f32, i64
      %low = arith.constant -0.5 : f32
      %held = arith.maximumf %cube, %low : f32
      scf.yield %held : f32
    }
    linalg.yield %value : f32
  } -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

func.func @calls(%a: tensor<3x4xf32>, %b: tensor<?x2xf32>) -> (tensor<3x4xf32>, tensor<?x?xf32>) {
  %open_a = tensor.cast %a : tensor<3x4xf32> to tensor<?x?xf32>
  %open_b = tensor.cast %b : tensor<?x2xf32> to tensor<?x?xf32>
  %first = call @activate(%open_a) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %second = call @activate(%open_b) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %closed = tensor.cast %first : tensor<?x?xf32> to tensor<3x4xf32>
  return %closed, %second : tensor<3x4xf32>, tensor<?x?xf32>
}

func.func @add_to_diagonal(%d: tensor<5xi16>, %m: tensor<5x5xi16>) -> tensor<5x5xi16> {
  %y = linalg.generic {indexing_maps = [#line, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%d : tensor<5xi16>) outs(%m : tensor<5x5xi16>) {
  ^bb0(%in: i16, %out: i16):
    %sum = arith.addi %in, %out : i16
    linalg.yield %sum : i16
  } -> tensor<5x5xi16>
  return %y : tensor<5x5xi16>
}

func.func @transposed_convolution(%x: tensor<6xf32>, %w: tensor<3xf32>) -> tensor<13xf32> {
  %zeros = arith.constant dense<0.0> : tensor<13xf32>
  %y = linalg.generic {indexing_maps = [#row, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (2 * i + j)>],
                       iterator_types = ["reduction", "reduction"]}
      ins(%x, %w : tensor<6xf32>, tensor<3xf32>) outs(%zeros : tensor<13xf32>) {
  ^bb0(%in: f32, %weight: f32, %so_far: f32):
    %term = arith.mulf %in, %weight : f32
    %next = arith.addf %so_far, %term : f32
    linalg.yield %next : f32
  } -> tensor<13xf32>
  return %y : tensor<13xf32>
}

func.func @any_and_all(%flags: tensor<9x2xi1>) -> (tensor<9xi1>, tensor<9xi1>) {
  %no = arith.constant dense<false> : tensor<9xi1>
  %some = arith.constant dense<[true, true, false, true, true, true, true, false, true]> : tensor<9xi1>
  %any, %all = linalg.generic #two_rows ins(%flags : tensor<9x2xi1>) outs(%no, %some : tensor<9xi1>, tensor<9xi1>) {
  ^bb0(%in: i1, %first: i1, %second: i1):
    %either = arith.ori %first, %in : i1
    %both = arith.andi %second, %in : i1
    linalg.yield %either, %both : i1, i1
  } -> (tensor<9xi1>, tensor<9xi1>)
  return %any, %all : tensor<9xi1>, tensor<9xi1>
}

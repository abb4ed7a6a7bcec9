// linalg on memrefs, and the memref dialect.

memref.global "private" constant @taps : memref<3xf32> = dense<[0.25, 0.5, -1.0]>

func.func @matmul(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%c : memref<?x?xf32>)
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

func.func @half_matmul_onto(%a: memref<20x16xf16>, %b: memref<16x18xf16>, %c: memref<20x18xf16>) {
  linalg.matmul ins(%a, %b : memref<20x16xf16>, memref<16x18xf16>) outs(%c : memref<20x18xf16>)
  return
}

func.func @windows(%m: memref<8x10xi32>, %at: index) {
  %even = memref.subview %m[0, 0] [4, 5] [2, 2] : memref<8x10xi32> to memref<4x5xi32, strided<[20, 2]>>
  %odd = memref.subview %m[1, 1] [4, 5] [2, 2] : memref<8x10xi32> to memref<4x5xi32, strided<[20, 2], offset: 11>>
  linalg.add ins(%even, %odd : memref<4x5xi32, strided<[20, 2]>>, memref<4x5xi32, strided<[20, 2], offset: 11>>)
      outs(%even : memref<4x5xi32, strided<[20, 2]>>)
  %row = memref.subview %even[%at, 1] [1, 4] [1, 1] : memref<4x5xi32, strided<[20, 2]>> to memref<4xi32, strided<[2], offset: ?>>
  %column = memref.subview %odd[0, 4] [4, 1] [1, 1]
      : memref<4x5xi32, strided<[20, 2], offset: 11>> to memref<4xi32, strided<[20], offset: 19>>
  memref.copy %row, %column : memref<4xi32, strided<[2], offset: ?>> to memref<4xi32, strided<[20], offset: 19>>
  return
}

func.func @strided_filter(%x: memref<12xf32, strided<[?], offset: ?>>) -> memref<10xf32> {
  %taps = memref.get_global @taps : memref<3xf32>
  %y = memref.alloc() : memref<10xf32>
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%y : memref<10xf32>)
  linalg.conv_1d ins(%x, %taps : memref<12xf32, strided<[?], offset: ?>>, memref<3xf32>) outs(%y : memref<10xf32>)
  return %y : memref<10xf32>
}

func.func @views(%x: memref<4x6xf32>, %turned: memref<6x4xf32>, %cube: memref<2x3x4xf32>, %band: memref<3x2xf32>) {
  %t = memref.transpose %x (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  linalg.copy ins(%t : memref<6x4xf32, strided<[1, 6]>>) outs(%turned : memref<6x4xf32>)
  %flat = memref.collapse_shape %turned [[0, 1]] : memref<6x4xf32> into memref<24xf32>
  %deep = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, 3, 4] : memref<24xf32> into memref<2x3x4xf32>
  linalg.negf ins(%deep : memref<2x3x4xf32>) outs(%cube : memref<2x3x4xf32>)
  %lower = memref.subview %x[1, 0] [3, 6] [1, 1] : memref<4x6xf32> to memref<3x6xf32, strided<[6, 1], offset: 6>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %lower
      : memref<3x6xf32, strided<[6, 1], offset: 6>> -> memref<f32>, index, index, index, index, index
  %slant = arith.addi %strides#0, %strides#1 : index
  %diagonals = memref.reinterpret_cast %base to offset: [%offset], sizes: [3, 2], strides: [%slant, 1]
      : memref<f32> to memref<3x2xf32, strided<[?, 1], offset: ?>>
  memref.copy %diagonals, %band : memref<3x2xf32, strided<[?, 1], offset: ?>> to memref<3x2xf32>
  return
}

// Each element takes from the one before, so nothing here may run in parallel.
func.func @overlapping(%x: memref<9xi32>) {
  %before = memref.subview %x[0] [8] [1] : memref<9xi32> to memref<8xi32, strided<[1]>>
  %after = memref.subview %x[1] [8] [1] : memref<9xi32> to memref<8xi32, strided<[1], offset: 1>>
  linalg.add ins(%before, %after : memref<8xi32, strided<[1]>>, memref<8xi32, strided<[1], offset: 1>>)
      outs(%after : memref<8xi32, strided<[1], offset: 1>>)
  return
}

func.func @histogram(%at: memref<?xi32>, %counts: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %n = memref.dim %at, %c0 : memref<?xi32>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %bin = memref.load %at[%i] : memref<?xi32>
    %j = arith.index_cast %bin : i32 to index
    %old = memref.atomic_rmw addi %one, %counts[%j] : (i32, memref<4xi32>) -> i32
  }
  return
}

func.func @vectors(%x: memref<3x8xf32>, %y: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zeros = arith.constant dense<0.0> : vector<8xf32>
  %squares = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %zeros) -> vector<8xf32> {
    %row = vector.load %x[%i, %c0] : memref<3x8xf32>, vector<8xf32>
    %next = vector.fma %row, %row, %so_far : vector<8xf32>
    scf.yield %next : vector<8xf32>
  }
  vector.store %squares, %y[%c0] : memref<8xf32>, vector<8xf32>
  %greatest = vector.reduction <maximumf>, %squares : vector<8xf32> into f32
  return %greatest : f32
}

// Loops of scf and affine, on memrefs and on tensors.

func.func @gemm(%alpha: f32, %beta: f32, %c: memref<20x25xf32>, %a: memref<20x30xf32>, %b: memref<30x25xf32>) {
  affine.for %i = 0 to 20 {
    affine.for %j = 0 to 25 {
      %old = affine.load %c[%i, %j] : memref<20x25xf32>
      %scaled = arith.mulf %old, %beta : f32
      affine.store %scaled, %c[%i, %j] : memref<20x25xf32>
    }
    affine.for %k = 0 to 30 {
      %left = affine.load %a[%i, %k] : memref<20x30xf32>
      %factor = arith.mulf %alpha, %left : f32
      affine.for %j = 0 to 25 {
        %right = affine.load %b[%k, %j] : memref<30x25xf32>
        %so_far = affine.load %c[%i, %j] : memref<20x25xf32>
        %term = arith.mulf %factor, %right : f32
        %next = arith.addf %so_far, %term : f32
        affine.store %next, %c[%i, %j] : memref<20x25xf32>
      }
    }
  }
  return
}

func.func @carried_matmul(%m: index, %n: index, %a: memref<?x16xf32>, %b: memref<16x?xf32>, %c: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %a, %c0 : memref<?x16xf32>
  %has_rows = arith.cmpi eq, %rows, %m : index
  cf.assert %has_rows, "rows"
  %columns = memref.dim %b, %c1 : memref<16x?xf32>
  %has_columns = arith.cmpi eq, %columns, %n : index
  cf.assert %has_columns, "columns"
  linalg.matmul ins(%a, %b : memref<?x16xf32>, memref<16x?xf32>) outs(%c : memref<?x?xf32>)
  scf.for %i = %c0 to %m step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %sum = scf.for %k = %c0 to %c16 step %c1 iter_args(%so_far = %zero) -> f32 {
        %left = memref.load %a[%i, %k] : memref<?x16xf32>
        %right = memref.load %b[%k, %j] : memref<16x?xf32>
        %term = arith.mulf %left, %right : f32
        %next = arith.addf %so_far, %term : f32
        scf.yield %next : f32
      }
      %old = memref.load %c[%i, %j] : memref<?x?xf32>
      %both = arith.mulf %old, %sum : f32
      memref.store %both, %c[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

func.func @normalize_rows(%x: memref<?x37xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?x37xf32>
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  affine.for %i = 0 to %n {
    %greatest = affine.for %j = 0 to 37 iter_args(%so_far = %lowest) -> f32 {
      %value = affine.load %x[%i, %j] : memref<?x37xf32>
      %next = arith.maximumf %so_far, %value : f32
      affine.yield %next : f32
    }
    %powers = memref.alloca() : memref<37xf32>
    %total = affine.for %j = 0 to 37 iter_args(%so_far = %zero) -> f32 {
      %value = affine.load %x[%i, %j] : memref<?x37xf32>
      %shifted = arith.subf %value, %greatest : f32
      %power = math.exp %shifted : f32
      affine.store %power, %powers[%j] : memref<37xf32>
      %next = arith.addf %so_far, %power : f32
      affine.yield %next : f32
    }
    affine.for %j = 0 to 37 {
      %power = affine.load %powers[%j] : memref<37xf32>
      %share = arith.divf %power, %total : f32
      affine.store %share, %x[%i, %j] : memref<?x37xf32>
    }
  }
  return
}

func.func @jacobi(%a: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf64>
  %b = memref.alloc(%n) : memref<?xf64>
  affine.for %t = 0 to 3 {
    affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      %left = affine.load %a[%i - 1] : memref<?xf64>
      %right = affine.load %a[%i + 1] : memref<?xf64>
      %sum = arith.addf %left, %right : f64
      affine.store %sum, %b[%i] : memref<?xf64>
    }
    affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      %value = affine.load %b[%i] : memref<?xf64>
      affine.store %value, %a[%i] : memref<?xf64>
    }
  }
  memref.dealloc %b : memref<?xf64>
  return
}

func.func @triangular(%l: memref<9x9xi32>, %x: memref<9xi32>) {
  affine.for %i = 0 to 9 {
    affine.for %j = max affine_map<(i) -> (0, i - 4)>(%i) to affine_map<(i) -> (i)>(%i) {
      affine.if affine_set<(i, j) : ((i + j) mod 3 == 0)>(%i, %j) {
        %factor = affine.load %l[%i, %j] : memref<9x9xi32>
        affine.store %factor, %l[%j, %i] : memref<9x9xi32>
      } else {
        %known = affine.load %x[%j] : memref<9xi32>
        %so_far = affine.load %x[%i] : memref<9xi32>
        %next = arith.subi %so_far, %known : i32
        affine.store %next, %x[%i] : memref<9xi32>
      }
    }
  }
  return
}

func.func @running_sums(%x: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %m = memref.dim %x, %c0 : memref<?x?xi32>
  %n = memref.dim %x, %c1 : memref<?x?xi32>
  scf.forall (%i) in (%m) {
    %total = scf.for %j = %c0 to %n step %c1 iter_args(%so_far = %zero) -> i32 {
      %value = memref.load %x[%i, %j] : memref<?x?xi32>
      %next = arith.addi %so_far, %value : i32
      memref.store %next, %x[%i, %j] : memref<?x?xi32>
      scf.yield %next : i32
    }
  }
  return
}

func.func @parallel_reductions(%x: memref<30x9xf32>) -> (f32, i32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %c30 = arith.constant 30 : index
  %ten = arith.constant 10.0 : f32
  %none = arith.constant 0 : i32
  %sum, %count = scf.parallel (%i, %j) = (%c1, %c0) to (%c30, %c9) step (%c2, %c1) init (%ten, %none) -> (f32, i32) {
    %value = memref.load %x[%i, %j] : memref<30x9xf32>
    %floor = math.floor %value : f32
    %is_whole = arith.cmpf oeq, %floor, %value : f32
    %one = arith.extui %is_whole : i1 to i32
    scf.reduce(%value, %one : f32, i32) {
    ^bb0(%a: f32, %b: f32):
      %both = arith.addf %a, %b : f32
      scf.reduce.return %both : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      %both = arith.addi %a, %b : i32
      scf.reduce.return %both : i32
    }
  }
  %least = affine.parallel (%i, %j) = (0, 2) to (min(4, 30), 9) step (1, 3) reduce ("minimumf") -> f32 {
    %value = affine.load %x[%i, %j] : memref<30x9xf32>
    affine.yield %value : f32
  }
  return %sum, %count, %least : f32, i32, f32
}

func.func @fibonacci(%at: i32) -> (i64, i64) {
  %from = arith.constant -3 : i32
  %step = arith.constant 2 : i32
  %one = arith.constant 1 : i64
  %pair:2 = scf.for %i = %from to %at step %step iter_args(%a = %one, %b = %one) -> (i64, i64) : i32 {
    %wide = arith.extsi %i : i32 to i64
    %sum = arith.addi %a, %b : i64
    %next = arith.addi %sum, %wide : i64
    scf.yield %b, %next : i64, i64
  }
  return %pair#0, %pair#1 : i64, i64
}

func.func @collatz(%steps: memref<12xi32>) {
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  affine.for %i = 0 to 12 {
    %below = arith.index_cast %i : index to i32
    %start = arith.addi %below, %one : i32
    %last, %count = scf.while (%n = %start, %done = %one) : (i32, i32) -> (i32, i32) {
      %goes_on = arith.cmpi ne, %n, %one : i32
      scf.condition(%goes_on) %n, %done : i32, i32
    } do {
    ^bb0(%n: i32, %done: i32):
      %bit = arith.andi %n, %one : i32
      %case = arith.index_cast %bit : i32 to index
      %next = scf.index_switch %case -> i32
      case 0 {
        %half = arith.shrui %n, %one : i32
        scf.yield %half : i32
      }
      default {
        %triple = arith.muli %n, %three : i32
        %more = arith.addi %triple, %one : i32
        scf.yield %more : i32
      }
      %counted = arith.addi %done, %one : i32
      scf.yield %next, %counted : i32, i32
    }
    affine.store %count, %steps[%i] : memref<12xi32>
  }
  return
}

func.func @branches(%at: i32, %x: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^test(%at, %x : i32, i32)
^test(%left: i32, %so_far: i32):
  %is_done = arith.cmpi slt, %left, %one : i32
  cf.cond_br %is_done, ^exit, ^step
^step:
  %fewer = arith.subi %left, %one : i32
  %twice = arith.addi %so_far, %so_far : i32
  cf.br ^test(%fewer, %twice : i32, i32)
^exit:
  return %so_far : i32
}

#tile = affine_map<(i)[n] -> (4, n - i)>

// As upstream's tiling leaves it, with a ragged last tile.
func.func @tiled_matmul(%a: tensor<?x6xf32>, %b: tensor<6x8xf32>) -> tensor<?x8xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %a, %c0 : tensor<?x6xf32>
  %empty = tensor.empty(%n) : tensor<?x8xf32>
  %c = scf.for %i = %c0 to %n step %c4 iter_args(%so_far = %empty) -> tensor<?x8xf32> {
    %size = affine.min #tile(%i)[%n]
    %rows = tensor.extract_slice %a[%i, 0] [%size, 6] [1, 1] : tensor<?x6xf32> to tensor<?x6xf32>
    %scratch = tensor.empty(%size) : tensor<?x8xf32>
    %zeros = linalg.fill ins(%zero : f32) outs(%scratch : tensor<?x8xf32>) -> tensor<?x8xf32>
    %part = linalg.matmul ins(%rows, %b : tensor<?x6xf32>, tensor<6x8xf32>) outs(%zeros : tensor<?x8xf32>) -> tensor<?x8xf32>
    %next = tensor.insert_slice %part into %so_far[%i, 0] [%size, 8] [1, 1] : tensor<?x8xf32> into tensor<?x8xf32>
    scf.yield %next : tensor<?x8xf32>
  }
  return %c : tensor<?x8xf32>
}

func.func @forall_matmul(%a: tensor<32x12xf32>, %b: tensor<12x24xf32>, %c: tensor<32x24xf32>) -> tensor<32x24xf32> {
  %d = scf.forall (%i, %j) = (0, 0) to (32, 24) step (16, 8) shared_outs(%out = %c) -> tensor<32x24xf32> {
    %rows = tensor.extract_slice %a[%i, 0] [16, 12] [1, 1] : tensor<32x12xf32> to tensor<16x12xf32>
    %columns = tensor.extract_slice %b[0, %j] [12, 8] [1, 1] : tensor<12x24xf32> to tensor<12x8xf32>
    %start = tensor.extract_slice %out[%i, %j] [16, 8] [1, 1] : tensor<32x24xf32> to tensor<16x8xf32>
    %part = linalg.matmul ins(%rows, %columns : tensor<16x12xf32>, tensor<12x8xf32>) outs(%start : tensor<16x8xf32>) -> tensor<16x8xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i, %j] [16, 8] [1, 1] : tensor<16x8xf32> into tensor<32x24xf32>
    }
  }
  return %d : tensor<32x24xf32>
}

// The two tensors change places, and a branch makes one or keeps the other.
func.func @recurrence(%w: tensor<5x5xi32>, %x: tensor<5xi32>, %y: tensor<5xi32>) -> (tensor<5xi32>, tensor<5xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %last:2 = scf.for %t = %c0 to %c4 step %c1 iter_args(%old = %x, %new = %y) -> (tensor<5xi32>, tensor<5xi32>) {
    %is_skipped = arith.cmpi eq, %t, %c1 : index
    %next = scf.if %is_skipped -> tensor<5xi32> {
      scf.yield %x : tensor<5xi32>
    } else {
      %mixed = linalg.matvec ins(%w, %new : tensor<5x5xi32>, tensor<5xi32>) outs(%old : tensor<5xi32>) -> tensor<5xi32>
      scf.yield %mixed : tensor<5xi32>
    }
    scf.yield %new, %next : tensor<5xi32>, tensor<5xi32>
  }
  return %last#0, %last#1 : tensor<5xi32>, tensor<5xi32>
}

// The programs that the tests of several primitives share. Each runs at awkward sizes and at an empty one.

func.func @matmul(%a: !te.tensor<[m, k], f32>, %b: !te.tensor<[k, n], f32>) -> !te.tensor<[m, n], f32> {
  // ARGS: --dim m=9,k=19,n=35
  // ARGS: --dim m=8,k=3,n=16
  // ARGS: --dim m=2,k=0,n=3
  %c = te.compute "c" [%i : m, %j : n] sum [%k : k] : f32 {
    %x = te.read %a[%i, %k]
    %y = te.read %b[%k, %j]
    %p = arith.mulf %x, %y : f32
    te.yield %p
  }
  return %c : !te.tensor<[m, n], f32>
}

// A stencil over a producer.
func.func @blur(%x: !te.tensor<[n + 2], i32>) -> !te.tensor<[n], i32> {
  // ARGS: --dim n=11
  // ARGS: --dim n=0
  %p = te.compute "p" [%i : n + 2] : i32 {
    %a = te.read %x[%i]
    %square = arith.muli %a, %a : i32
    te.yield %square
  }
  %c = te.compute "c" [%j : n] : i32 {
    %left = te.read %p[%j]
    %right = te.read %p[%j + 2]
    %sum = arith.addi %left, %right : i32
    te.yield %sum
  }
  return %c : !te.tensor<[n], i32>
}

// Two elementwise stages.
func.func @chain(%x: !te.tensor<[m, n], i32>) -> !te.tensor<[m, n], i32> {
  // ARGS: --dim m=5,n=7
  // ARGS: --dim m=3,n=0
  %p = te.compute "p" [%i : m, %j : n] : i32 {
    %a = te.read %x[%i, %j]
    %square = arith.muli %a, %a : i32
    te.yield %square
  }
  %c = te.compute "c" [%r : m, %s : n] : i32 {
    %b = te.read %p[%r, %s]
    %a = te.read %x[%r, %s]
    %difference = arith.subi %b, %a : i32
    te.yield %difference
  }
  return %c : !te.tensor<[m, n], i32>
}

// One producer with two consumers.
func.func @fork(%x: !te.tensor<[n], i32>) -> (!te.tensor<[n], i32>, !te.tensor<[n], i32>) {
  // ARGS: --dim n=7
  %p = te.compute "p" [%i : n] : i32 {
    %a = te.read %x[%i]
    %square = arith.muli %a, %a : i32
    te.yield %square
  }
  %copy = te.compute "copy" [%j : n] : i32 {
    %a = te.read %p[%j]
    te.yield %a
  }
  %mirror = te.compute "mirror" [%l : n] : i32 {
    %a = te.read %p[n - 1 - %l]
    te.yield %a
  }
  return %copy, %mirror : !te.tensor<[n], i32>, !te.tensor<[n], i32>
}

// A reduction with an elementwise consumer.
func.func @row_sums(%x: !te.tensor<[m, n], i32>) -> !te.tensor<[m], i32> {
  // ARGS: --dim m=5,n=7
  // ARGS: --dim m=3,n=0
  %s = te.compute "s" [%i : m] sum [%k : n] : i32 {
    %a = te.read %x[%i, %k]
    te.yield %a
  }
  %c = te.compute "c" [%j : m] : i32 {
    %a = te.read %s[%j]
    %square = arith.muli %a, %a : i32
    te.yield %square
  }
  return %c : !te.tensor<[m], i32>
}

func.func @convolve(%x: !te.tensor<[n + 2], i32>, %w: !te.tensor<[3], i32>) -> !te.tensor<[n], i32> {
  // ARGS: --dim n=11
  // ARGS: --dim n=0
  %c = te.compute "c" [%i : n] sum [%k : 3] : i32 {
    %a = te.read %x[%i + %k]
    %b = te.read %w[%k]
    %p = arith.muli %a, %b : i32
    te.yield %p
  }
  return %c : !te.tensor<[n], i32>
}

func.func @scan(%x: !te.tensor<[n], i32>) -> !te.tensor<[n], i32> {
  // ARGS: --dim n=7
  %zero = arith.constant 0 : i32
  %s = te.scan "s" [%i : n] as %done : i32 {
    %before = te.read %done[%i - 1] if [%i >= 1] else %zero
    %a = te.read %x[%i]
    %sum = arith.addi %before, %a : i32
    te.yield %sum
  }
  %c = te.compute "c" [%j : n] : i32 {
    %a = te.read %s[%j]
    te.yield %a
  }
  return %c : !te.tensor<[n], i32>
}

// Loops without blocks, in which each row depends on the one above.
func.func @plain(%a: !tir.buffer<[m, n], i32>) {
  // ARGS: --dim m=6,n=7
  // ARGS: --dim m=0,n=3
  tir.for %i : 1 to m {
    tir.for %j : n {
      %above = tir.load %a[%i - 1, %j]
      %own = tir.load %a[%i, %j]
      %sum = arith.addi %above, %own : i32
      tir.store %sum, %a[%i, %j]
    }
  }
  return
}

func.func @triangle(%a: !tir.buffer<[n, n], i32>) {
  // ARGS: --dim n=7
  tir.for %i : n {
    tir.for %j : %i {
      %x = tir.load %a[%i, %j]
      %square = arith.muli %x, %x : i32
      tir.store %square, %a[%i, %j]
    }
  }
  return
}

// Blocks written by hand. The input of the first is overwritten before its result is read.
func.func @in_place(%a: !tir.buffer<[n], i32>, %out: !tir.buffer<[n], i32>) {
  // ARGS: --dim n=7
  %t = tir.alloc : !tir.buffer<[n], i32>
  tir.for %i : n {
    tir.block "save" [%v = %i] {
      %x = tir.load %a[n - 1 - %v]
      tir.store %x, %t[%v]
    }
  }
  tir.for %j : n {
    tir.block "square" [%v = %j] {
      %x = tir.load %a[%v]
      %square = arith.muli %x, %x : i32
      tir.store %square, %a[%v]
    }
  }
  tir.for %l : n {
    tir.block "add" [%v = %l] {
      %x = tir.load %a[%v]
      %y = tir.load %t[%v]
      %sum = arith.addi %x, %y : i32
      tir.store %sum, %out[%v]
    }
  }
  return
}

// A reduction written by hand, with no init, whose order matters.
func.func @horner(%x: !tir.buffer<[m, n], i32>, %out: !tir.buffer<[m], i32>) {
  // ARGS: --dim m=3,n=7
  // ARGS: --dim m=3,n=0
  %three = arith.constant 3 : i32
  tir.for %i : m {
    tir.for %k : n {
      tir.block "h" [%vi = %i] reduce [%vk = %k] {
        %old = tir.load %out[%vi]
        %term = tir.load %x[%vi, %vk]
        %scaled = arith.muli %old, %three : i32
        %new = arith.addi %scaled, %term : i32
        tir.store %new, %out[%vi]
      }
    }
  }
  return
}

// Blocks that fill one temporary, each in a way that keeps it from being moved.
func.func @awkward(%x: i32, %out: !tir.buffer<[8], i32>) {
  // ARGS: --input 1
  %t = tir.alloc : !tir.buffer<[8], i32>
  tir.for %i : 8 {
    tir.block "first" [%v = %i] {
      tir.store %x, %t[%v]
    }
  }
  tir.for %i : 4 {
    tir.block "spread" [%v = %i * 2] {
      tir.store %x, %t[%v]
    }
  }
  tir.for %i : 8 {
    tir.block "direct" [%v = %i] {
      tir.store %x, %t[%i]
    }
  }
  tir.for %i : 7 {
    tir.block "shifted" [%v = %i] {
      tir.store %x, %t[%v + 1]
    }
  }
  tir.for %l : 8 {
    %a = tir.load %t[%l]
    tir.store %a, %out[%l]
  }
  return
}

// The second round reads an element that only the first one wrote.
func.func @repeated(%a: !tir.buffer<[2], i32>) {
  // ARGS: --input [1,2]
  %t = tir.alloc : !tir.buffer<[2], i32>
  tir.for %round : 2 {
    tir.for %i : 2 - %round {
      tir.block "p" [%v = %i] {
        %x = tir.load %a[%v]
        tir.store %x, %t[%v]
      }
    }
    tir.for %j : 2 {
      %x = tir.load %t[1 - %j]
      tir.store %x, %a[%j]
    }
  }
  return
}

// RUN: terrace-opt %s --split-input-file --verify-diagnostics

func.func @carried(%a: !tir.buffer<[n], i32>) {
  // expected-error @below {{cannot prove that the iterations of the parallel loop %i are independent}}
  tir.for parallel %i : 1 to n {
    %x = tir.load %a[%i - 1]  // expected-note {{reads %a[%i - 1]}}
    tir.store %x, %a[%i]  // expected-note {{writes %a[%i]}}
  }
  return
}

// -----

func.func @one_element(%a: !tir.buffer<[1], i32>, %x: i32) {
  // expected-error @below {{cannot prove that the iterations of the vector loop %i are independent}}
  tir.for vector %i : 4 {
    tir.store %x, %a[0]  // expected-note {{writes %a[0], in both}}
  }
  return
}

// -----

func.func @chosen_by_data(%a: !tir.buffer<[n], i32>, %places: !tir.buffer<[n], index>, %x: i32) {
  // expected-error @+2 {{cannot prove that the iterations of the thread_x loop %i are independent}}
  // expected-note @+1 {{mark the loop `assume_independent`}}
  tir.for thread_x %i : n {
    %at = tir.load %places[%i]
    tir.store %x, %a[%at]  // expected-note {{writes %a[%at], in both}}
  }
  return
}

// -----

func.func @not_spatial(%a: !tir.buffer<[n], i32>, %x: i32) {
  tir.for %i : n {
    // expected-error @+2 {{cannot prove that instances of "halves" that differ in %v are independent}}
    // expected-note @+1 {{make the axis `reduce` or `ordered`}}
    tir.block "halves" [%v = %i] {
      tir.store %x, %a[%v floordiv 2]  // expected-note {{"halves" writes %a[%i floordiv 2], in both}}
    }
  }
  return
}

// -----

func.func @through_a_view(%a: !tir.buffer<[8], i32>) {
  %rest = tir.view %a at 1 : !tir.buffer<[7], i32>
  // expected-error @below {{cannot prove that the iterations of the parallel loop %i are independent}}
  tir.for parallel %i : 7 {
    %x = tir.load %a[%i]  // expected-note {{reads %a[%i]}}
    tir.store %x, %rest[%i]  // expected-note {{writes %rest[%i]}}
  }
  return
}

// -----

func.func @proved(%a: !tir.buffer<[n * 2], i32>, %m: index {te.extent = "m"}, %rows: !tir.buffer<[m * n], i32>, %x: i32) {
  tir.for parallel %i : n {
    %odd = tir.load %a[%i * 2 + 1]
    tir.store %odd, %a[%i * 2]
  }
  tir.for parallel %i : n {
    %upper = tir.load %a[n * 2 - 1 - %i]
    %own = tir.alloc : !tir.buffer<[], i32>
    tir.store %upper, %own[]
    tir.store %upper, %a[%i]
  }
  tir.for parallel %i : m {
    tir.for %j : n {
      tir.store %x, %rows[%i * n + %j]
    }
  }
  tir.for %i : n {
    tir.block "halves" ordered [%v = %i] {
      tir.store %x, %a[%v floordiv 2]
    }
  }
  return
}

// -----

func.func @moving_view(%a: !tir.buffer<[5], i32>) {
  tir.for %i : 4 {
    // expected-error @below {{cannot prove that instances of "b"}}
    tir.block "b" [%v = %i] {
      %w = tir.view %a at 0 - %v : !tir.buffer<[5], i32>
      %x = tir.load %w[%v]  // expected-note {{reads}}
      %y = arith.addi %x, %x : i32
      tir.store %y, %w[%v]  // expected-note {{writes}}
    }
  }
  return
}

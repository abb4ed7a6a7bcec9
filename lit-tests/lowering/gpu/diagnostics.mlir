// RUN: terrace-opt %s --split-input-file --verify-diagnostics --target opencl --split-thread-reductions --lower-blocks --form-launches --fit-launches -o /dev/null
// What is only warned about still gives the right results.
// RUN: sed '/^func.func @ragged_rows/,$d' %s > %t.mlir && %as-kernels %t.mlir opencl > /dev/null

func.func @foreign_read(%out: !tir.buffer<[8], index>) {
  // expected-warning @below {{the local buffer %own is kept in shared memory: one thread may read what another wrote}}
  %own = tir.alloc : !tir.buffer<[8], index, scope = local>
  tir.for thread_x %t : 8 {
    // expected-note @below {{writes %own[%t]}}
    tir.store %t, %own[%t]
  }
  tir.for thread_x %t : 8 {
    // expected-note @below {{reads %own[}}
    %e = tir.load %own[7 - %t]
    tir.store %e, %out[%t]
  }
  return
}

// -----

func.func @long_local(%a: !tir.buffer<[4, n], i32>) {
  tir.for thread_x %t : 4 {
    // expected-warning @below {{the local buffer %row is kept in main memory: a thread's part has the shape [n], and the limit is 16384 bytes}}
    %row = tir.alloc : !tir.buffer<[n], i32, scope = local>
    tir.for %i : n {
      %e = tir.load %a[%t, %i]
      tir.store %e, %row[n - 1 - %i]
    }
    tir.for %i : n {
      %e = tir.load %row[%i]
      tir.store %e, %a[%t, %i]
    }
  }
  return
}

// -----

func.func @between_kernels(%out: !tir.buffer<[8], index>) {
  // expected-warning @below {{the shared buffer %s is kept in main memory: it outlives a block}}
  %s = tir.alloc : !tir.buffer<[8], index, scope = shared>
  tir.for block_x %b : 8 {
    tir.store %b, %s[%b]
  }
  tir.for block_x %b : 8 {
    %e = tir.load %s[7 - %b]
    tir.store %e, %out[%b]
  }
  return
}

// -----

func.func @fill_differs(%out: !tir.buffer<[8], index>) {
  tir.for thread_x %t : 8 {
    %s = tir.alloc : !tir.buffer<[8], index, scope = shared>
    // expected-warning @below {{the thread_x loop %f runs serially: %t around it has that axis, and its threads cannot be proved to do the same here}}
    tir.for thread_x %f : 8 {
      %e = tir.index %t * %f
      tir.store %e, %s[%f]
    }
    %e = tir.load %s[7 - %t]
    tir.store %e, %out[%t]
  }
  return
}

// -----

func.func @argmax(%x: !tir.buffer<[40], i32>, %best: !tir.buffer<[], i32>, %where: !tir.buffer<[], index>) {
  // expected-warning @below {{the thread_x loop %t runs serially: "argmax" has a combiner that may not be regrouped}}
  tir.for thread_x %t : 40 {
    tir.block "argmax" reduce [%k = %t] {
      %e = tir.load %x[%k]
      %so_far = tir.load %best[]
      %is_better = arith.cmpi sgt, %e, %so_far : i32
      tir.if %is_better {
        tir.store %e, %best[]
        tir.store %k, %where[]
      }
    }
  }
  return
}

// -----

func.func @misplaced_loops(%a: !tir.buffer<[3, 4, 5, 2], index>) {
  tir.for block_y %y : 3 {
    tir.for %k : 4 {
      // expected-warning @below {{the block_x loop %x runs serially: it is not nested directly in the other bound loops of its kernel}}
      tir.for block_x %x : 5 {
        tir.for thread_x %t : 2 {
          // expected-warning @below {{the parallel loop %p runs serially: its nest has blocks and threads already}}
          tir.for parallel %p : 1 {
            tir.store %k, %a[%y, %k, %x, %t + %p]
          }
        }
      }
    }
  }
  return
}

// -----

func.func @ragged_rows(%a: !tir.buffer<[4, 8], index>) {
  tir.for thread_y %y : 4 {
    // expected-error @below {{threads must wait for each other inside this `tir.for`, but they may take different paths through it}}
    tir.for %k : %y {
      %s = tir.alloc : !tir.buffer<[8], index, scope = shared>
      // expected-note @below {{they must wait before this}}
      tir.for thread_x %t : 8 {
        tir.store %t, %s[%t]
      }
      tir.for thread_x %t : 8 {
        %e = tir.load %s[7 - %t]
        tir.store %e, %a[%y, %t]
      }
    }
  }
  return
}

// -----

func.func @too_much_shared(%out: !tir.buffer<[8], index>) {
  // expected-error @below {{this kernel needs 40000 bytes of shared memory, and the generic GPU has 32768}}
  tir.for block_x %b : 8 {
    // expected-note @below {{%s takes 40000 bytes}}
    %s = tir.alloc : !tir.buffer<[5000], index, scope = shared>
    tir.store %b, %s[%b]
    %e = tir.load %s[%b]
    tir.store %e, %out[%b]
  }
  return
}

// -----

func.func @symbolic_shared(%out: !tir.buffer<[n], index>) {
  tir.for block_x %b : n {
    // expected-error @below {{expected a constant shape for the shared buffer %s, found [n]}}
    %s = tir.alloc : !tir.buffer<[n], index, scope = shared>
    tir.store %b, %s[%b]
    %e = tir.load %s[%b]
    tir.store %e, %out[%b]
  }
  return
}

// -----

func.func @host_only(%a: !tir.buffer<[8], f32>) {
  // expected-note @below {{this loop makes the kernel}}
  tir.for block_x %b : 1 {
    // expected-error @below {{cannot run `tir.extern` in a GPU kernel: only the host can}}
    tir.extern c "log"(%a)
  }
  return
}

// -----

func.func @symbolic_vthread(%out: !tir.buffer<[n], index>) {
  // expected-error @below {{expected a constant extent for the vthread loop %v, found n}}
  tir.for vthread %v : n {
    tir.store %v, %out[%v]
  }
  return
}

// -----

func.func @written_launch(%out: !tir.buffer<[512], index>) {
  // expected-error @below {{expected at most 256 threads in a block of the generic GPU, and [256, 256, 64] along its axes, found [512, 1, 1]}}
  simt.launch "wide" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 512, %ty : 1, %tz : 1] {
    tir.store %tx, %out[%tx]
  }
  return
}

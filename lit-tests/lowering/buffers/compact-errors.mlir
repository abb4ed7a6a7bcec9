// RUN: terrace-opt %s --compact-buffers --verify-diagnostics

func.func @padding_under_a_view() {
  // expected-warning @below {{cannot pad %t: not all its uses are loads and stores}}
  %t = tir.alloc stride [0, 8, 1] : !tir.buffer<[4, 4], i32>
  %flat = tir.view %t at 0 : !tir.buffer<[16], i32>
  return
}

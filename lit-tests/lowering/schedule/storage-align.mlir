// RUN: %S/Inputs/cases.sh %s

sched.sequence @rows for @chain {
  %p = sched.block "p"
  sched.storage_align %p, "p" axis 0 multiple 8 offset 1
  // CHECK: tir.alloc stride [0, 8, 1]
}

sched.sequence @last_axis for @chain {
  %p = sched.block "p"
  sched.storage_align %p, "p" axis 1 multiple 8
  // ERROR: expected the axis before the last of {{.*}}, found axis 1
}

sched.sequence @large_offset for @chain {
  %p = sched.block "p"
  sched.storage_align %p, "p" axis 0 multiple 8 offset 8
  // ERROR: expected 0 <= offset < multiple <= 2^20, found 8 and 8
}

sched.sequence @parameter for @chain {
  %p = sched.block "p"
  sched.storage_align %p, "x" axis 0 multiple 8
  // ERROR: expected a temporary, but %x is not one
}

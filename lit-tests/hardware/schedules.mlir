// RUN: split-file --leading-lines %s %t
// DEFINE: %{join} = sed -e '' %t/program.mlir /dev/stdin
// DEFINE: %{apply} = terrace-opt --target hls --apply-schedule=s
// DEFINE: %{step} = printf 'sched.sequence @s for @f {\n %%%%i = sched.loop "i"\n %%%%j = sched.loop "j"\n %%%%p = sched.loop "p"\n %%%%q = sched.loop "q"\n %%%%fill = sched.block "fill"\n %%%%send = sched.block "send"\n %%s\n}\n'

// A directive stays with its loop, or the step is refused.
// RUN: %{step} 'sched.reorder %%j, %%i' | %{join} | %{apply} | FileCheck %s --check-prefix MOVED
// MOVED:      tir.for %j : 4 pipeline 2 {
// MOVED-NEXT: tir.for %i : 4 {
// RUN: %{step} '%%a, %%b = sched.split %%j by [2]' | %{join} | not %{apply} 2>&1 | FileCheck %s --check-prefix LOOP
// RUN: %{step} '%%a = sched.fuse %%i, %%j' | %{join} | not %{apply} 2>&1 | FileCheck %s --check-prefix LOOP
// RUN: %{step} 'sched.vectorize %%j' | %{join} | not %{apply} 2>&1 | FileCheck %s --check-prefix LOOP
// LOOP: error: this step would lose the hardware directive on a loop
// LOOP: pipeline 2
// RUN: %{step} 'sched.set_scope %%fill, "t" to local' | %{join} | not %{apply} 2>&1 | FileCheck %s --check-prefix BUFFER
// RUN: %{step} 'sched.compute_at %%fill, %%p' | %{join} | not %{apply} 2>&1 | FileCheck %s --check-prefix BUFFER
// BUFFER: error: expected only loads and stores of %t
// BUFFER: hls.partition %t

// Transfers keep their order, but do not stand in the way of other accesses.
// RUN: %{step} 'sched.reorder %%q, %%p' | %{join} | not %{apply} 2>&1 | FileCheck %s --check-prefix ORDER
// RUN: %{step} 'sched.vectorize %%q' | %{join} | not %{apply} 2>&1 | FileCheck %s --check-prefix ORDER
// RUN: %{step} 'sched.parallel %%p' | %{join} | not %{apply} 2>&1 | FileCheck %s --check-prefix ORDER
// ORDER: "send" writes the stream %s, in both
// RUN: %{step} '%%a, %%b = sched.split %%q by [3] sched.unroll %%b %%c = sched.cache_read %%send, "x" at %%p' \
// RUN:   | %{join} > %t/split.mlir
// RUN: terrace-run %t/split.mlir --schedule s --check

//--- program.mlir
func.func @f(%x: !tir.buffer<[4, 4], i32>, %y: !tir.buffer<[16], i32>) {
  hls.dataflow {
    %s = hls.stream : !hls.stream<i32>
    hls.stage "source" {
      %t = tir.alloc : !tir.buffer<[4, 4], i32>
      hls.partition %t complete axis 1
      tir.for %i : 4 {
        tir.for %j : 4 pipeline 2 {
          tir.block "fill" [%vi = %i, %vj = %j] {
            %item = tir.load %x[%vj, %vi]
            tir.store %item, %t[%vi, %vj]
          }
        }
      }
      tir.for %p : 4 {
        tir.for %q : 4 {
          tir.block "send" [] ordered [%vp = %p, %vq = %q] {
            %turned = tir.load %t[%vp, %vq]
            %straight = tir.load %x[%vp, %vq]
            %item = arith.subi %turned, %straight : i32
            hls.write %item, %s
          }
        }
      }
    }
    hls.stage "sink" {
      tir.for %k : 16 {
        %item = hls.read %s
        tir.store %item, %y[%k]
      }
    }
  }
  return
}

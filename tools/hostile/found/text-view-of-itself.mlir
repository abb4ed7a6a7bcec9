func.func @pairs(%a: !tir.buffer<[9], i32>) {
  tir.for %i : 8 {
    %pair = tir.view %pair at %i : !tir.buffer<[2], i32>
    %x = tir.load %pair[0]
    tir.store %x, %pair[1]
  }
  return
}
sched.sequence @pair_for_each_thread for @pairs {
  %i = sched.loop "i"
  sched.parallel %i
}

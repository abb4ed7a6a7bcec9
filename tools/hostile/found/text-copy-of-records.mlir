func.func @f(%a: !tir.buffer<[8, 8], !hls.record<x: i16>>, %z: !hls.record<x: i16>) {
  %t = tir.alloc : !tir.buffer<[8, 8], !hls.record<x: i16>, scope = shared>
  tile.copy {
    tir.for %i : 8 {
      tir.for %k : 8 {
        %x = tir.load %a[%i, %k] if [%i < 4] else %z
        tir.store %x, %t[%i, %k]
      }
    }
  }
  return
}

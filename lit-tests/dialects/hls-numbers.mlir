// RUN: %round-trip %s | %same-as %s
module {
  func.func @bits(%word: i512, %bit: i1, %x: f32, %at: index) {
    %0 = hls.get_bit %word[511]
    %1 = hls.get_bit %word[%at]
    %2 = hls.set_bit %bit, %word[%at]
    %3 = hls.slice %word[480] : f32
    %4 = hls.slice %word[%at] : !hls.ufixed<9, -2>
    %5 = hls.set_slice %x, %word[32]
    %6 = hls.concat %bit, %x, %word : i545
    %7 = hls.reverse %word : i512
    %8 = hls.count %word : i512 to i10
    %9 = hls.bitcast %word : i512 to vector<16xf32>
    return
  }
  func.func @fixed(%a: !hls.fixed<16, 8>, %b: !hls.ufixed<4096, 12, rounding = round, overflow = saturate>, %n: i8) {
    %0 = hls.constant -1.3125 : !hls.fixed<8, 4>
    %1 = hls.constant 48 : !hls.ufixed<2, -4>
    %2 = hls.constant 0.0 : !hls.fixed<8, 4>
    %3 = hls.add %a, %b : !hls.fixed<8, 4>
    %4 = hls.sub %a, %b : !hls.fixed<8, 4>
    %5 = hls.mul %a, %b : !hls.fixed<8, 4>
    %6 = hls.div %a, %b : !hls.fixed<8, 4>
    %7 = hls.min %a, %b : !hls.fixed<8, 4>
    %8 = hls.max %a, %b : !hls.fixed<8, 4>
    %9 = hls.neg %a : !hls.fixed<8, 4>
    %10 = hls.shl %a, %n : !hls.fixed<16, 8>
    %11 = hls.shr %a, %n : !hls.fixed<16, 8>
    %12 = hls.cmp le, %a, %b
    %13 = hls.cast unsigned %n : i8 to !hls.fixed<16, 8>
    %14 = hls.cast %a : !hls.fixed<16, 8> to bf16
    return
  }
  func.func @records(%r: !hls.record<last: i1, taps: ui4[2], pair: vector<2xf16>>, %at: index) {
    %last, %first, %second, %pair = hls.unpack %r
    %0 = hls.pack %first, %last : !hls.record<size: si4, inner: i1>
    %1 = hls.field %r "pair"
    %2 = hls.field %r "taps"[1]
    %3 = hls.set_field %first, %r "taps"[%at]
    %4 = hls.constant 5 : !hls.record<inner: !hls.record<gain: !hls.fixed<4, 2>>>
    return
  }
  func.func @extended(%a: i7, %v: vector<2xi64>) {
    %sum, %overflow = arith.addui_extended %a, %a : i7, i1
    %low, %high = arith.mulsi_extended %a, %a : i7
    %lows, %highs = arith.mului_extended %v, %v : vector<2xi64>
    return
  }
}

// RUN: terrace-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected a fixed-point type of 1 to 4096 bits, found 0}}
func.func private @f(!hls.fixed<0, 0>)

// -----

// expected-error @+1 {{expected a fixed-point type of 1 to 4096 bits, found 4097}}
func.func private @f(!hls.ufixed<4097, 0>)

// -----

// expected-error @+1 {{expected -4096 to 4096 bits after the point, found 5000}}
func.func private @f(!hls.fixed<8, 5000>)

// -----

// expected-error @+1 {{expected fields of different names, found `a` twice}}
func.func private @f(!hls.record<a: i1, a: i2>)

// -----

// expected-error @+1 {{expected a number, a vector or a record for the field `a`, found index}}
func.func private @f(!hls.record<a: index>)

// -----

// expected-error @+1 {{expected at least 1 bit in the field `a`, found 0}}
func.func private @f(!hls.record<a: i8[0]>)

// -----

// expected-error @+1 {{expected a record of 1 to 4096 bits, found 4097}}
func.func private @f(!hls.record<a: f32[128], b: i1>)

// -----

func.func @f() {
  // expected-error @+1 {{expected a number that fits !hls.fixed<8, 4> (-8.0 to 7.9375), found 8}}
  %0 = hls.constant 8 : !hls.fixed<8, 4>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected a number that has at most 10000 digits when written out}}
  %0 = hls.constant 1.0e-99999 : !hls.fixed<8, 4>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected a number, found `true`}}
  %0 = hls.constant true : !hls.fixed<8, 4>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected a fixed-point type or a record, found i8}}
  %0 = hls.constant 1 : i8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected its bits as an i8, found 1 : i4}}
  %0 = "hls.constant"() <{value = 1 : i4}> : () -> !hls.fixed<8, 4>
  return
}

// -----

func.func @f(%x: i16) {
  // expected-error @+1 {{a fixed-point number}}
  %0 = hls.add %x, %x : !hls.fixed<8, 4>
  return
}

// -----

func.func @f(%x: i16) {
  // expected-error @+1 {{expected fixed point on one side, found i16 to f32}}
  %0 = hls.cast %x : i16 to f32
  return
}

// -----

func.func @f(%q: !hls.fixed<8, 4, overflow = saturate>) {
  // expected-error @+1 {{expected an integer to go with `unsigned`}}
  %0 = hls.cast unsigned %q : !hls.fixed<8, 4, overflow = saturate> to f32
  return
}

// -----

func.func @f(%x: i16) {
  // expected-error @+1 {{expected bits from 0 to 15 of %x, found bits 9 to 16}}
  %0 = hls.slice %x[9] : i8
  return
}

// -----

func.func @f(%x: i16) {
  // expected-error @+1 {{expected bits from 0 to 15 of %x, found bits -1 to -1}}
  %0 = hls.get_bit %x[-1]
  return
}

// -----

func.func @f(%x: i16) {
  // expected-error @+1 {{expected one position: a number or an `index` value}}
  %0 = hls.get_bit %x[]
  return
}

// -----

func.func @f(%x: i16, %r: !hls.record<a: i4, b: i2[3]>) {
  // expected-error @+1 {{expected a type of 26 bits, found i32, which has 32}}
  %0 = hls.concat %x, %r : i32
  return
}

// -----

func.func @f(%x: i16) {
  // expected-error @+1 {{expected at least 5 bits to count to 16, found i4}}
  %0 = hls.count %x : i16 to i4
  return
}

// -----

func.func @f(%x: i16) {
  // expected-error @+1 {{expected (i4, i2, i2, i2) for the fields, found (i16)}}
  %0 = hls.pack %x : !hls.record<a: i4, b: i2[3]>
  return
}

// -----

func.func @f(%x: i16) {
  // expected-error @+1 {{expected an !hls.record, found i16}}
  %0 = hls.unpack %x
  return
}

// -----

func.func @f(%r: !hls.record<a: i4, b: i2[3]>) {
  // expected-error @+1 {{expected one of the fields a, b, found `c`}}
  %0 = hls.field %r "c"
  return
}

// -----

func.func @f(%r: !hls.record<a: i4, b: i2[3]>) {
  // expected-error @+1 {{expected no index for `a`, which is not an array}}
  %0 = hls.field %r "a"[0]
  return
}

// -----

func.func @f(%r: !hls.record<a: i4, b: i2[3]>) {
  // expected-error @+1 {{expected one index for the array `b`}}
  %0 = hls.field %r "b"
  return
}

// -----

func.func @f(%r: !hls.record<a: i4, b: i2[3]>) {
  // expected-error @+1 {{expected an index from 0 to 2 for `b`, found 3}}
  %0 = hls.field %r "b"[3]
  return
}

// -----

func.func @f(%x: i16, %r: !hls.record<a: i4, b: i2[3]>) {
  // expected-error @+1 {{expected (i4) for the field `a`, found (i16)}}
  %0 = hls.set_field %x, %r "a"
  return
}

// -----

func.func @f(%q: !hls.fixed<8, 4, overflow = saturate>) {
  // expected-error @+1 {{`sum` cannot combine values of type !hls.fixed<8, 4, overflow = saturate>}}
  %0 = te.compute "s" [] sum [%k : 2] : !hls.fixed<8, 4, overflow = saturate> { te.yield %q }
  return
}

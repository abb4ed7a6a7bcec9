// RUN: terrace-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func private @send(%s: !hls.stream<index>, %count: index) {
  // expected-note @+2 {{"a" writes it here}}
  // expected-error @+1 {{expected one writer for %s[1], found "a" and "b"[0]}}
  tir.for %i : %count { hls.write %i, %s }
  return
}

func.func @writers_through_calls() {
  %one = arith.constant 1 : index
  hls.dataflow {
    %s = hls.stream : !hls.stream<index, shape = [3]>
    hls.stage "a" {
      %own = hls.pick %s[1]
      tir.call @send(%own, %one)
    }
    hls.stage "b" [%i : 2] {
      %own = hls.pick %s[%i + 1]
      tir.call @send(%own, %one)
    }
    hls.stage "c" [%i : 2] { %x = hls.read %s[%i + 1] }
  }
  return
}

// -----
func.func private @send(%s: !hls.stream<f32>, %x: !tir.buffer<[k], f32>) {
  tir.for %i : k {
    %item = tir.load %x[%i]
    // expected-note @+1 {{"a" writes n + 1}}
    hls.write %item, %s
  }
  return
}

func.func @symbolic_counts(%x: !tir.buffer<[n + 1], f32>) {
  hls.dataflow {
    // expected-error @+1 {{expected as many reads of %s as writes, found n + 1 written and n read}}
    %s = hls.stream : !hls.stream<f32>
    hls.stage "a" { tir.call @send(%s, %x) }
    // expected-note @+1 {{"b" reads n}}
    hls.stage "b" { tir.for %i : n { %item = hls.read %s } }
  }
  return
}

// -----
func.func @twice_as_many(%x: !tir.buffer<[m, n], f32>) {
  hls.dataflow {
    // expected-error @+1 {{expected as many reads of %s as writes}}
    %s = hls.stream : !hls.stream<index>
    // expected-note @+1 {{"a" writes}}
    hls.stage "a" { tir.for %i : m { tir.for %j : n { hls.write %j, %s } } }
    // expected-note @+1 {{"b" reads}}
    hls.stage "b" { tir.for %i : 2 * m * n { %item = hls.read %s } }
  }
  return
}

// -----
func.func @guarded_counts() {
  hls.dataflow {
    // expected-error @+1 {{found 6 written and 10 read}}
    %s = hls.stream : !hls.stream<index>
    // expected-note @+1 {{"a" writes 6}}
    hls.stage "a" { tir.for %i : 4 { tir.for %j : 4 { tir.if [%j < %i] { hls.write %j, %s } } } }
    // expected-note @+1 {{"b" reads 10}}
    hls.stage "b" { tir.for %i : 4 { tir.for %j : %i + 1 { %item = hls.read %s } } }
  }
  return
}

// -----
// Counts that may agree are left to the run, and so are members that an index may choose.
func.func @unknown(%x: !tir.buffer<[m, n], f32>) {
  hls.dataflow {
    %s = hls.stream : !hls.stream<index, shape = [4]>
    hls.stage "a" [%g : 2] { tir.for %i : m { hls.write %i, %s[%g * 2 + %i mod 2] } }
    hls.stage "b" [%g : 4] { tir.for %i : n { %item = hls.read %s[%g] } }
  }
  return
}

// -----
func.func @no_reader() {
  hls.dataflow {
    %s = hls.stream : !hls.stream<index, shape = [3]>
    // expected-error @+1 {{expected a reader for %s[2], which "a" writes, found none}}
    hls.stage "a" { tir.for %i : 3 { hls.write %i, %s[%i] } }
    hls.stage "b" [%i : 2] { %x = hls.read %s[%i] }
  }
  return
}

// -----
func.func @no_writer() {
  hls.dataflow {
    %s = hls.stream : !hls.stream<index>
    // expected-error @+1 {{expected a writer for %s, which "a" reads, found none}}
    hls.stage "a" { %x = hls.read %s }
  }
  return
}

// -----
func.func @stray_member() {
  hls.dataflow {
    %s = hls.stream : !hls.stream<index, shape = [2]>
    // expected-error @+1 {{index out of range: `%i + 1` reaches 2, but axis 0 of %s has 2 streams}}
    hls.stage "a" [%i : 2] { hls.write %i, %s[%i + 1] }
  }
  return
}

// -----
func.func private @inner(%s: !hls.stream<index>) {
  hls.dataflow {
    // expected-note @+2 {{"a"[0] reads it here}}
    // expected-error @+1 {{expected one reader for %s, found "a"[0] and "a"[1]}}
    hls.stage "a" [%i : 2] { %x = hls.read %s }
  }
  return
}

// -----
func.func @concurrent_loop() {
  hls.dataflow {
    %s = hls.stream : !hls.stream<index>
    hls.stage "a" {
      // expected-error @+1 {{expected no use of a stream in the parallel loop %i, as items have an order}}
      tir.for parallel %i : 4 assume_independent { hls.write %i, %s }
    }
  }
  return
}

// -----
func.func private @again(%s: !hls.stream<index>) {
  // expected-error @+1 {{expected no recursion in @again, which takes a stream}}
  tir.call @again(%s)
  return
}

func.func private @declared(%s: !hls.stream<index>)

func.func @calls(%c: i1) {
  hls.dataflow {
    %s = hls.stream : !hls.stream<index>
    hls.stage "a" { tir.call @again(%s) }
  }
  hls.dataflow {
    %s = hls.stream : !hls.stream<index>
    // expected-error @+1 {{expected a body for @declared, which takes a stream}}
    hls.stage "a" { tir.call @declared(%s) }
  }
  hls.dataflow {
    %s = hls.stream : !hls.stream<index>
    %t = hls.stream : !hls.stream<index>
    // expected-error @+1 {{expected a stream to be read, written, picked or passed on, found `arith.select`}}
    %either = arith.select %c, %s, %t : !hls.stream<index>
    hls.stage "a" { %x = hls.read %either }
    hls.stage "b" {
      // expected-error @+1 {{expected no `simt.launch` in a stage of a dataflow region}}
      simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {}
    }
  }
  return
}

// -----
func.func private @model(%s: !hls.stream<i1>, %x: i1) {
  // expected-note @+1 {{@model writes it here}}
  hls.write %x, %s
  return
}

func.func @wrong_mark(%x: i1) {
  hls.dataflow {
    %s = hls.stream : !hls.stream<i1>
    // expected-error @+1 {{expected `out` on %s, which @model writes}}
    hls.stage "a" { hls.ip "f" from "f.cpp"(%s, %x) model @model }
  }
  return
}

// -----
func.func @races(%x: !tir.buffer<[4], f32>, %y: !tir.buffer<[4], f32>, %v: f32, %c: i1) {
  hls.dataflow {
    // expected-note @+1 {{"a" uses it here}}
    hls.stage "a" { tir.store %v, %x[0] }
    // expected-error @+1 {{expected one stage to write %x, found "a" and "b"}}
    hls.stage "b" { tir.store %v, %x[1] }
  }
  hls.dataflow {
    // expected-error @+1 {{"a" reads %x, which the later stage "b" writes}}
    hls.stage "a" { %old = tir.load %x[0] }
    // expected-note @+1 {{"b" uses it here}}
    hls.stage "b" { tir.store %v, %x[0] }
  }
  hls.dataflow {
    // expected-error @+1 {{cannot prove that the members of "a" write different elements}}
    hls.stage "a" [%i : 4] {
      // expected-note @+1 {{in both}}
      tir.store %v, %x[%i floordiv 2]
    }
  }
  %either = arith.select %c, %x, %y : !tir.buffer<[4], f32>
  hls.dataflow {
    // expected-error @+1 {{cannot tell which storage %either is, so stages may not share it}}
    hls.stage "a" { tir.store %v, %either[0] }
  }
  return
}

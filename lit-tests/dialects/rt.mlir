// RUN: terrace-opt %s --split-input-file --verify-diagnostics | terrace-opt - --split-input-file | FileCheck %s

func.func private @f(!tir.buffer<[n], f32>) -> f32

// CHECK-LABEL: rt.entry "call_f" writes [false] {
// CHECK-NEXT:    %count = rt.count
// CHECK-NEXT:    %kind = rt.argument kind of 0
// CHECK-NEXT:    %a = rt.tensor 0
// CHECK-NEXT:    %rank = rt.field rank of %a
// CHECK-NEXT:    %n = rt.extent %a[0]
// CHECK-NEXT:    %stride = rt.stride %a[0] else %n
// CHECK-NEXT:    %fits = rt.fits %n * %n
// CHECK-NEXT:    rt.check %fits else ValueError "%d%% of %k" (%n, %kind)
// CHECK-NEXT:    %first = rt.buffer %a : !tir.buffer<[], f32>
// CHECK-NEXT:    %y = rt.invoke @f(%a) extents [%n] : f32
rt.entry "call_f" writes [false] {
  %count = rt.count
  %kind = rt.argument kind of 0
  %a = rt.tensor 0
  %rank = rt.field rank of %a
  %n = rt.extent %a[0]
  %stride = rt.stride %a[0] else %n
  %fits = rt.fits %n * %n
  rt.check %fits else ValueError "%d%% of %k" (%n, %kind)
  %first = rt.buffer %a : !tir.buffer<[], f32>
  %y = rt.invoke @f(%a) extents [%n] : f32
}

// -----

func.func @outside() {
  // expected-error @+1 {{expected `rt.count` inside an `rt.entry`}}
  %count = rt.count
  return
}

// -----

rt.entry "e" writes [false] {
  // expected-error @+1 {{expected a position below 1, found 1}}
  %a = rt.tensor 1
}

// -----

func.func @directive(%fine: i1) {
  // expected-error @+1 {{expected %d, %t, %k or %% in the message, found %s}}
  rt.check %fine else ValueError "%s"
  return
}

// -----

func.func @values(%fine: i1) {
  // expected-error @+1 {{expected 1 values for the message, found 0}}
  rt.check %fine else ValueError "%d"
  return
}

// -----

func.func private @f(!tir.buffer<[n], f32>)

rt.entry "e" writes [false] {
  %a = rt.tensor 0
  // expected-error @+1 {{expected 1 extents for @f, found 0}}
  rt.invoke @f(%a)
}

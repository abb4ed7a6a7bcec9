// Upstream makes properties of these attributes, and its custom form keeps them in the dictionary.
// RUN: %round-trip %s | %same-as %s

module {
  func.func private @kept(%x: f32) -> f32 attributes {no_inline, user.note} {
    return %x : f32
  }
  func.func @caller(%x: f32) -> f32 {
    %y = call @kept(%x) {arg_attrs = [{user.a}], no_inline, res_attrs = [{user.b}]} : (f32) -> f32
    return %y : f32
  }
}

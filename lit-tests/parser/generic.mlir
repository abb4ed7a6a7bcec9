// RUN: %round-trip %s --allow-unregistered-dialect | %same-as %s
// The structure of the generic form: results, successors, properties, regions and forward references.

module {
  "user.graph"(%later#1) : (f32) -> ()
  %later:2, %single = "user.results"() : () -> (i32, f32, index)
  "user.properties"() <{a = 1 : i64, b}> {c = "discardable"} : () -> ()
  "user.other_properties"() <[1, "two"]> : () -> ()
  "a name with \22quotes\22"() : () -> ()
  "user.regions"() ({
  }, {
  ^bb0:
  }, {
  ^bb0(%x: i32, %y: f32):
    "user.outer_value"(%single, %x) : (index, i32) -> ()
  }) : () -> ()

  func.func @branches(%c: i1) -> i32 {
    "user.branch"()[^bb2] : () -> ()
  ^bb1(%merged: i32):
    %sum = arith.addi %merged, %defined_below : i32
    return %sum : i32
  ^bb2:
    %defined_below = arith.constant 1 : i32
    "user.branch_if"(%c, %defined_below)[^bb1, ^bb2] : (i1, i32) -> ()
  }
}

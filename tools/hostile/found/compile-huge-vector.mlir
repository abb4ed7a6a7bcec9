func.func @long_vector() -> vector<4000000000xi32> {
  %c = arith.constant dense<3> : vector<4000000000xi32>
  %r = arith.divsi %c, %c : vector<4000000000xi32>
  return %r : vector<4000000000xi32>
}

func.func @f(%i: index, %j: index) {
  %constant = tir.index %i + -9223372036854775808
  %coefficient = tir.index %j - %i * 9223372036854775807 - %i
  %bounds = tir.holds [%i > 9223372036854775807, %j - %i * 9223372036854775807 == %i]
  return
}

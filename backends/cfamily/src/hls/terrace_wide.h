/* Products and quotients of wide integers, in 64-bit limbs. The vendor's simulation of these loses carries. */
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>

namespace terrace_sim {

using Double = unsigned __int128;
/* The lowest first, with a spare one on top. */
template <class T> using Limbs = std::array<uint64_t, (T::width + 63) / 64 + 1>;

template <class T> Limbs<T> to_limbs(const T &value) {
  Limbs<T> limbs = {};
  for (int low = 0; low < T::width; low += 64) limbs[low / 64] = value.range(std::min(low + 63, T::width - 1), low).to_uint64();
  return limbs;
}

template <class T> T from_limbs(const Limbs<T> &limbs) {
  T value = 0;
  for (int low = 0; low < T::width; low += 64) value.range(std::min(low + 63, T::width - 1), low) = (unsigned long long)limbs[low / 64];
  return value;
}

/* Adds `factor` times the `count` limbs of `x` to those of `sum`, and returns the carry. */
inline uint64_t add_multiple(uint64_t *sum, const uint64_t *x, uint64_t factor, int count) {
  Double carry = 0;
  for (int at = 0; at < count; at++, carry >>= 64) sum[at] = carry += Double(x[at]) * factor + sum[at];
  return carry;
}

/* The same, subtracting. It returns the borrow. */
inline uint64_t subtract_multiple(uint64_t *rest, const uint64_t *x, uint64_t factor, int count) {
  for (int at = 0; at < count; at++) rest[at] = ~rest[at];
  const uint64_t borrow = add_multiple(rest, x, factor, count);
  for (int at = 0; at < count; at++) rest[at] = ~rest[at];
  return borrow;
}

template <class T> T product(const T &a, const T &b) {
  Limbs<T> x = to_limbs(a), y = to_limbs(b), sum = {};
  for (size_t at = 0; at < sum.size(); at++) add_multiple(&sum[at], x.data(), y[at], sum.size() - at);
  return from_limbs<T>(sum);
}

/* Long division, which truncates. The divisor is not 0. */
template <class T> T quotient(const T &a, const T &b) {
  const Limbs<T> x = to_limbs(a < 0 ? T(-a) : a), y = to_limbs(b < 0 ? T(-b) : b);
  Limbs<T> rest = {}, divisor = {}, digits = {};
  int size = x.size(), length = size;
  while (!y[length - 1]) length--;
  /* With the divisor's top bit set, a guess is never too low, and at most 2 too high. */
  const uint64_t scale = uint64_t(1) << __builtin_clzll(y[length - 1]);
  add_multiple(rest.data(), x.data(), scale, size);
  add_multiple(divisor.data(), y.data(), scale, size);
  for (int at = size - 1 - length; at >= 0; at--) {
    const Double top = Double(rest[at + length]) << 64 | rest[at + length - 1];
    digits[at] = std::min<Double>(top / divisor[length - 1], UINT64_MAX);
    bool is_negative = subtract_multiple(&rest[at], divisor.data(), digits[at], length + 1);
    for (; is_negative; digits[at]--) is_negative = !add_multiple(&rest[at], divisor.data(), 1, length + 1);
  }
  const T magnitude = from_limbs<T>(digits);
  return (a < 0) != (b < 0) ? T(-magnitude) : magnitude;
}

template <class T> T remainder(const T &a, const T &b) { return a - product(quotient(a, b), b); }

} // namespace terrace_sim

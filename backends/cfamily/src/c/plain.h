typedef int32_t terrace_entry(void *, const terrace_any *, int32_t, terrace_any *);

#define TERRACE_PASS_TENSOR(data, rank, code, bits, ...) \
  {TERRACE_TENSOR, 0, (intptr_t)&(terrace_tensor){(void *)data, 1, 0, rank, code, bits, 1, (int64_t[]){__VA_ARGS__}, NULL, 0}}

TERRACE_INLINE terrace_any terrace_pass_float(double value) {
  terrace_any argument = {TERRACE_FLOAT, 0, 0};
  memcpy(&argument.payload, &value, sizeof value);
  return argument;
}

TERRACE_INLINE int64_t terrace_least(int64_t a, int64_t b) { return a < b ? a : b; }
TERRACE_INLINE int64_t terrace_greatest(int64_t a, int64_t b) { return a > b ? a : b; }

/* Both floor, and are defined for every divisor. */
TERRACE_INLINE int64_t terrace_quotient(int64_t a, int64_t b) {
  if (b == 0 || b == -1) return (int64_t)((uint64_t)a * (uint64_t)b);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

TERRACE_INLINE int64_t terrace_remainder(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a - (uint64_t)terrace_quotient(a, b) * (uint64_t)b);
}

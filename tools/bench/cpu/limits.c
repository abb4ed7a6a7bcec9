/* What the machine can do at best: multiply-adds in registers, and moving a kernel's bytes. */

#include <stddef.h>

#if defined(__AVX512F__)
#define BYTES 64
#elif defined(__AVX2__)
#define BYTES 32
#else
#define BYTES 16
#endif
typedef float vector __attribute__((vector_size(BYTES)));

/* Enough independent sums to hide the latency of each unit. */
enum { SUMS = 12, ROUNDS = 1 << 20 };
volatile float sink, seed = 1e-9f;

/* Returns how many f32 multiply-adds the threads made. */
double multiply_add(void) {
  double count = 0;
#pragma omp parallel reduction(+ : count)
  {
    vector sums[SUMS], factor = (vector){0} + seed;
    for (int at = 0; at < SUMS; at++) sums[at] = factor + seed;
    for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll SUMS
      for (int at = 0; at < SUMS; at++) sums[at] = sums[at] * factor + factor;
    }
    for (int at = 0; at < SUMS; at++) sink = sums[at][0];
    count += (double)ROUNDS * SUMS * (BYTES / sizeof(float));
  }
  return count;
}

/* Reads one aligned array and writes another, side by side in pieces of a few KiB. */
void move(const vector *from, size_t read_bytes, vector *to, size_t written_bytes) {
  size_t pieces = (read_bytes + written_bytes) / 4096 + 1;
  size_t reads = read_bytes / BYTES / 4 / pieces * 4, writes = written_bytes / BYTES / pieces;
#pragma omp parallel for
  for (size_t piece = 0; piece < pieces; piece++) {
    vector even = {0}, odd = {0};
    for (const vector *at = from + piece * reads; at < from + (piece + 1) * reads; at += 4)
      even += at[0] + at[1], odd += at[2] + at[3];
    for (size_t at = 0; at < writes; at++) to[piece * writes + at] = even + odd;
    if (!writes) sink = (even + odd)[0];
  }
}

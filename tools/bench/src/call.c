/* Calls `add` through both of its entry points. This file follows the library's header. */
#include <stdlib.h>
#include <time.h>

enum { LENGTH = 8, ROUNDS = 11, CALLS = 200000 };

int32_t __tvm_ffi_add(void *, const terrace_any *, int32_t, terrace_any *);

static int32_t call_plain(float *a, float *b, float *c) { return add(a, b, c, LENGTH); }

/* Describing the arguments is part of the cost. */
static int32_t call_tvm_ffi(float *a, float *b, float *c) {
  float *data[] = {a, b, c};
  int64_t length = LENGTH;
  terrace_tensor tensors[3];
  terrace_any arguments[3], result = {TERRACE_NONE, 0, 0};
  for (int i = 0; i < 3; i++) {
    tensors[i] = (terrace_tensor){data[i], 1, 0, 1, 2, 32, 1, &length, NULL, 0};
    arguments[i] = (terrace_any){TERRACE_TENSOR, 0, (intptr_t)&tensors[i]};
  }
  return __tvm_ffi_add(NULL, arguments, 3, &result);
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median over the rounds of the time of one call, or -1 if a call is wrong. */
static double time_of(int32_t (*call)(float *, float *, float *)) {
  float a[LENGTH], b[LENGTH], c[LENGTH];
  double times[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < LENGTH; i++) a[i] = (float)i, b[i] = (float)round;
    double start = nanoseconds();
    for (int i = 0; i < CALLS; i++)
      if (call(a, b, c) != 0) return -1;
    times[round] = (nanoseconds() - start) / CALLS;
    for (int i = 0; i < LENGTH; i++)
      if (c[i] != (float)(i + round)) return -1;
  }
  qsort(times, ROUNDS, sizeof *times, ascending);
  return times[ROUNDS / 2];
}

double time_plain(void) { return time_of(call_plain); }
double time_tvm_ffi(void) { return time_of(call_tvm_ffi); }

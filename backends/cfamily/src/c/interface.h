#include <math.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Each operation rounds. Multiply-adds are written out. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
/* Without rounding-math, GCC 12 turns 0.0f - (float)n into a negation, which gives -0 for 0. */
#pragma GCC optimize("fp-contract=off", "rounding-math")
/* GCC cannot tell that the loops which fill a temporary cover those which read it. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
/* Vectors pass only between static functions, so their calling convention does not matter. */
#pragma GCC diagnostic ignored "-Wpsabi"
/* A comparison that its types decide is the program's own, and means what it says. */
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"

/* GCC hands a label to the assembler as it is, where Clang quotes it. */
#ifdef __clang__
#define TERRACE_SYMBOL(name) __asm__(name)
#else
#define TERRACE_SYMBOL(name) __asm__("\"" name "\"")
#endif
#define TERRACE_VECTOR(lane, bytes) lane __attribute__((vector_size(bytes)))

/* Which helpers are used depends on the instructions at hand. */
#define TERRACE_INLINE __attribute__((unused)) static inline

/* An object's tensor follows a header. */
TERRACE_INLINE const terrace_tensor *terrace_tensor_of(const terrace_any *argument) {
  return (const terrace_tensor *)(argument->payload + (argument->kind == TERRACE_TENSOR_OBJECT ? 24 : 0));
}

TERRACE_INLINE int64_t terrace_dtype(const terrace_tensor *tensor) {
  return tensor->code | tensor->bits << 8 | (int64_t)tensor->lanes << 16;
}

TERRACE_INLINE int64_t terrace_stride(const terrace_tensor *tensor, int axis, int64_t dense) {
  return tensor->strides ? tensor->strides[axis] : dense;
}

/* Computed as an integer, since the result need not lie in any array. */
TERRACE_INLINE void *terrace_address(const void *base, int64_t at, size_t size) {
  return (void *)((uintptr_t)base + (uintptr_t)at * size);
}

TERRACE_INLINE void *terrace_data(const terrace_tensor *tensor) {
  return terrace_address(tensor->data, (int64_t)tensor->byte_offset, 1);
}

TERRACE_INLINE void terrace_prefetch(const void *base, int64_t at, size_t size) {
  __builtin_prefetch(terrace_address(base, at, size));
}

/* Sixteen chunks for each thread cost nothing to claim, and even out ragged tiles and busy cores. */
int omp_get_max_threads(void);
TERRACE_INLINE int64_t terrace_chunk(int64_t iterations) {
  return iterations > 0 ? iterations / 16 / omp_get_max_threads() + 1 : 1;
}

/* The runtime. */
int32_t terrace_fail(const char *kind, const char *format, ...);
void terrace_keep_failure(void **kept, int64_t iteration);
int32_t terrace_raise_kept(void *kept);
void *terrace_alloc(int64_t bytes);
void terrace_free(void *data);
int32_t terrace_run_tasks(const char *place, const char *plan, int64_t *state, int32_t (*body)(void *), void *captures);
int32_t terrace_wait(const char *place, int64_t awaited, int64_t *state, int64_t subject, ...);
int32_t terrace_call_packed(const char *place, const char *name, const char *signature, ...);

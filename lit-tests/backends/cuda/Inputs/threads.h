// What CUDA C++ has built in, for a CPU. The threads of a block are coroutines that take turns.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <utility>

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))

#define VECTOR2(name, lane) \
  struct alignas(2 * sizeof(lane)) name##2 { lane x, y; }; \
  static name##2 make_##name##2(lane x, lane y) { return {x, y}; }
#define VECTORS(name, lane) \
  VECTOR2(name, lane) \
  struct alignas(16) name##4 { lane x, y, z, w; }; \
  static name##4 make_##name##4(lane x, lane y, lane z, lane w) { return {x, y, z, w}; }
VECTORS(float, float) VECTORS(int, int) VECTORS(uint, unsigned)
VECTOR2(double, double) VECTOR2(longlong, long long) VECTOR2(ulonglong, unsigned long long)

static int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
static unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
static float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
static float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
static long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
static double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
static int __clz(int x) { return x ? __builtin_clz(x) : 32; }
static int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
static int __ffs(int x) { return __builtin_ffs(x); }
static int __ffsll(long long x) { return __builtin_ffsll(x); }
static int atomicCAS(int *address, int old, int value) { return __sync_val_compare_and_swap(address, old, value); }

// Inline PTX computes `result` from `a`, and perhaps from `b`. That of tensor cores is not run here.
static unsigned short b;
static float mock_float(unsigned short x) { return __builtin_bit_cast(_Float16, x); }
static float mock_float(float x) { return x; }
static void mock_set(float &result, float x) { result = x; }
static void mock_set(unsigned short &result, float x) { result = __builtin_bit_cast(unsigned short, (_Float16)x); }
static float mock_ptx(const char *text, float x, float y) {
  auto is = [&](const char *name) { return strncmp(text + 1, name, 3) == 0; };
  if (is("add") || is("sub") || is("mul")) return is("mul") ? x * y : is("add") ? x + y : x - y;
  return is("ex2") ? exp2f(x) : is("rcp") ? 1 / x : is("cvt") ? x : (abort(), 0);
}
#define asm(...) mock_set(result, mock_ptx(#__VA_ARGS__, mock_float(a), mock_float(b)))

static struct { unsigned x, y, z; } blockIdx, threadIdx;
enum MockState { MOCK_READY, MOCK_AT_BARRIER, MOCK_AT_SHUFFLE, MOCK_DONE };
static struct MockThread { ucontext_t context; MockState state; char offered[8]; char stack[128 << 10]; } *mock_threads;
static ucontext_t mock_scheduler;
static unsigned mock_current;
static void (*mock_body)(void **), **mock_parameters;

static void mock_wait(MockState state) {
  mock_threads[mock_current].state = state;
  swapcontext(&mock_threads[mock_current].context, &mock_scheduler);
}
static void __syncthreads() { mock_wait(MOCK_AT_BARRIER); }
template <class T> static T __shfl_xor_sync(unsigned, T value, int mask) {
  memcpy(mock_threads[mock_current].offered, &value, sizeof value);
  mock_wait(MOCK_AT_SHUFFLE);
  memcpy(&value, mock_threads[mock_current ^ mask].offered, sizeof value);
  mock_wait(MOCK_AT_SHUFFLE);
  return value;
}

static void mock_run_block(const unsigned *sizes, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    MockThread &thread = mock_threads[i];
    getcontext(&thread.context);
    thread.context.uc_stack = {thread.stack, 0, sizeof thread.stack};
    thread.state = MOCK_READY;
    makecontext(&thread.context, [] { mock_body(mock_parameters), mock_wait(MOCK_DONE); }, 0);
  }
  // Those at a barrier go on only when no other can.
  for (MockState resumed = MOCK_READY; resumed != MOCK_DONE;) {
    unsigned waiting[4] = {};
    for (unsigned &i = mock_current = 0; i < count; waiting[mock_threads[i++].state]++) {
      threadIdx = {i % sizes[0], i / sizes[0] % sizes[1], i / sizes[0] / sizes[1]};
      if (mock_threads[i].state == resumed) swapcontext(&mock_scheduler, &mock_threads[i].context);
    }
    resumed = waiting[MOCK_AT_SHUFFLE] ? MOCK_AT_SHUFFLE : waiting[MOCK_AT_BARRIER] ? MOCK_AT_BARRIER : MOCK_DONE;
    if (resumed == MOCK_AT_BARRIER && waiting[MOCK_DONE]) abort();
  }
}

static void mock_run_grid(const unsigned *sizes, void (*body)(void **), void **parameters) {
  unsigned count = sizes[3] * sizes[4] * sizes[5];
  mock_threads = (MockThread *)malloc(count * sizeof(MockThread)), mock_body = body, mock_parameters = parameters;
  for (blockIdx.z = 0; blockIdx.z < sizes[2]; blockIdx.z++)
    for (blockIdx.y = 0; blockIdx.y < sizes[1]; blockIdx.y++)
      for (blockIdx.x = 0; blockIdx.x < sizes[0]; blockIdx.x++) mock_run_block(sizes + 3, count);
  free(mock_threads);
}

template <class... T, size_t... at> static void mock_call(void (*kernel)(T...), void **values, std::index_sequence<at...>) {
  kernel(*(T *)values[at]...);
}
template <class... T> static void mock_call(void (*kernel)(T...), void **values) {
  mock_call(kernel, values, std::index_sequence_for<T...>());
}
#define MOCK_KERNEL(name) \
  extern "C" void mock_##name(unsigned *sizes, void **parameters) { \
    mock_run_grid(sizes, [](void **values) { mock_call(name, values); }, parameters); \
  }

/* Matrix products on the system's CBLAS, as packed functions. It is loaded on first use, so that
   nothing links against it. This file follows runtime.c and abi.h. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>

enum { TERRACE_ROW_MAJOR = 101, TERRACE_AS_IT_IS = 111, TERRACE_TRANSPOSED = 112 };

static void (*terrace_sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int, float,
                             float *, int);
static void (*terrace_dgemm)(int, int, int, int, int, int, double, const double *, int, const double *, int, double,
                             double *, int);

static void terrace_load_cblas(void) {
  static const char *const names[] = {"libopenblas.so.0", "libcblas.so.3", "libblas.so.3"};
  for (size_t i = 0; i < sizeof names / sizeof *names && !(terrace_sgemm && terrace_dgemm); i++) {
    void *library = dlopen(names[i], RTLD_NOW);
    if (!library) continue;
    void *for_floats = dlsym(library, "cblas_sgemm"), *for_doubles = dlsym(library, "cblas_dgemm");
    memcpy(&terrace_sgemm, &for_floats, sizeof for_floats);
    memcpy(&terrace_dgemm, &for_doubles, sizeof for_doubles);
  }
}

/* `count` matrices, one after another. The extents are those after any transposition. */
typedef struct {
  char *data;
  int64_t count, rows, columns, stride;
  int order;
} terrace_matrices;

static terrace_matrices terrace_matrices_of(const terrace_tensor *tensor, int is_transposed) {
  const int64_t *last = tensor->shape + tensor->rank - 2;
  return (terrace_matrices){tensor->data, tensor->rank == 3 ? tensor->shape[0] : 1, last[is_transposed],
                            last[!is_transposed], last[1], is_transposed ? TERRACE_TRANSPOSED : TERRACE_AS_IT_IS};
}

static int32_t terrace_check_gemm_types(const terrace_any *arguments, int32_t count, int rank) {
  static const char *const names[] = {"a", "b", "out", "transpose a", "transpose b"};
  if (count != 5)
    return terrace_fail("TypeError", "expected 5 arguments (a, b, out, transpose a, transpose b), found %d",
                        (int64_t)count);
  for (int i = 3; i < 5; i++)
    if (arguments[i].kind != TERRACE_BOOL && arguments[i].kind != TERRACE_INT)
      return terrace_fail("TypeError", "argument '%s': expected a bool, found %k", names[i], (int64_t)arguments[i].kind);
  int64_t first = 0;
  for (int i = 0; i < 3; i++) {
    if (arguments[i].kind != TERRACE_TENSOR)
      return terrace_fail("TypeError", "argument '%s': expected a tensor, found %k", names[i], (int64_t)arguments[i].kind);
    const terrace_tensor *tensor = (const terrace_tensor *)arguments[i].payload;
    int64_t dtype = tensor->code | tensor->bits << 8 | (int64_t)tensor->lanes << 16;
    if (i == 0) first = dtype;
    if (i == 0 && (tensor->code != 2 || tensor->bits < 32))
      return terrace_fail("TypeError", "argument 'a': expected float32 or float64 elements, found %t", dtype);
    if (dtype != first)
      return terrace_fail("TypeError", "argument '%s': expected %t elements, as in 'a', found %t", names[i], first, dtype);
    if (tensor->rank != rank)
      return terrace_fail("ValueError", "argument '%s': expected rank %d, found %d", names[i], (int64_t)rank,
                          (int64_t)tensor->rank);
  }
  if (!arguments[2].padding)
    return terrace_fail("ValueError", "argument 'out': expected a tensor marked `out`, found one that is only read");
  return 0;
}

static int32_t terrace_check_gemm_shapes(terrace_matrices a, terrace_matrices b, terrace_matrices out) {
  if (b.rows != a.columns)
    return terrace_fail("ValueError", "argument 'b': expected %d rows after any transposition, as 'a' has that many "
                        "columns, found %d", a.columns, b.rows);
  if (out.rows != a.rows || out.columns != b.columns)
    return terrace_fail("ValueError", "argument 'out': expected %d by %d, found %d by %d", a.rows, b.columns, out.rows,
                        out.columns);
  if (a.count != b.count && a.count != 1 && b.count != 1)
    return terrace_fail("ValueError", "argument 'b': expected a batch of 1 or %d, found %d", a.count, b.count);
  int64_t count = a.count == 1 ? b.count : a.count;
  if (out.count != count)
    return terrace_fail("ValueError", "argument 'out': expected a batch of %d, found %d", count, out.count);
  return 0;
}

static int32_t terrace_gemm(const terrace_any *arguments, int32_t count, int rank) {
  static pthread_once_t loaded = PTHREAD_ONCE_INIT;
  if (terrace_check_gemm_types(arguments, count, rank)) return -1;
  const terrace_tensor *result = (const terrace_tensor *)arguments[2].payload;
  terrace_matrices a = terrace_matrices_of((const terrace_tensor *)arguments[0].payload, arguments[3].payload != 0);
  terrace_matrices b = terrace_matrices_of((const terrace_tensor *)arguments[1].payload, arguments[4].payload != 0);
  terrace_matrices out = terrace_matrices_of(result, 0);
  if (terrace_check_gemm_shapes(a, b, out)) return -1;

  int64_t m = out.rows, n = out.columns, k = a.columns, size = result->bits / 8;
  if (out.count == 0 || m == 0 || n == 0) return 0;
  if (m > INT_MAX || n > INT_MAX || k > INT_MAX)
    return terrace_fail("ValueError", "expected extents below 2^31 for CBLAS, found %d by %d by %d", m, k, n);
  if (k == 0) {
    /* CBLAS refuses a stride of 0. */
    memset(out.data, 0, (size_t)(out.count * m * n * size));
    return 0;
  }
  pthread_once(&loaded, terrace_load_cblas);
  if (!terrace_sgemm || !terrace_dgemm)
    return terrace_fail("RuntimeError", "cannot load libopenblas.so.0, libcblas.so.3 or libblas.so.3; install OpenBLAS");
  for (int64_t i = 0; i < out.count; i++) {
    void *left = a.data + i % a.count * m * k * size, *right = b.data + i % b.count * k * n * size;
    void *product = out.data + i * m * n * size;
    if (size == 4)
      terrace_sgemm(TERRACE_ROW_MAJOR, a.order, b.order, (int)m, (int)n, (int)k, 1, left, (int)a.stride, right,
                    (int)b.stride, 0, product, (int)n);
    else
      terrace_dgemm(TERRACE_ROW_MAJOR, a.order, b.order, (int)m, (int)n, (int)k, 1, left, (int)a.stride, right,
                    (int)b.stride, 0, product, (int)n);
  }
  return 0;
}

static int32_t terrace_matmul(void *context, const terrace_any *arguments, int32_t count, terrace_any *result) {
  (void)context, (void)result;
  return terrace_gemm(arguments, count, 2);
}

/* A batch of 1 in `a` or `b` is repeated. */
static int32_t terrace_batch_matmul(void *context, const terrace_any *arguments, int32_t count, terrace_any *result) {
  (void)context, (void)result;
  return terrace_gemm(arguments, count, 3);
}

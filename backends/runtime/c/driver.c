/* ---- Drivers ----
   What OpenCL and CUDA both offer. Their libraries are opened at run time, and never closed. */
#include <dlfcn.h>

enum { TERRACE_MAX_DEVICES = 64, TERRACE_MAX_OPERANDS = 512 };

typedef struct {
  char name[128];
  int64_t is_gpu, has_f64, capability, cores, memory_bytes, shared_bytes, most_shared_bytes, has_fast_shared;
  int64_t threads, threads_along[3];
  void *handle;
} terrace_device;

typedef struct {
  void *kernel;
  const int64_t *blocks, *threads;
  int64_t shared_bytes;
  int count;
  void *values[TERRACE_MAX_OPERANDS];
  size_t sizes[TERRACE_MAX_OPERANDS];
} terrace_launch;

/* `list` and `build` record their own failures. The others return 0 or the driver's status. */
typedef struct {
  const char *name;
  int32_t (*list)(terrace_device *devices, int *count);
  int (*open)(const terrace_device *device);
  /* These two stand around all the calls below them. */
  int (*enter)(void);
  void (*leave)(void);
  int32_t (*build)(const terrace_device *device, const terrace_program *program, int variant, void **module);
  int (*find)(void *module, const terrace_kernel *wanted, void **kernel);
  void (*drop_kernel)(void *kernel);
  void (*drop_module)(void *module);
  int (*allocate)(size_t bytes, void **memory);
  void (*release)(void *memory);
  int (*upload)(void *memory, const void *host, size_t bytes);
  int (*download)(void *memory, void *host, size_t bytes);
  /* With `seconds`, it waits for the kernel and gives its time on the device. */
  int (*launch)(terrace_launch *launch, double *seconds);
  int (*is_out_of_memory)(int status);
  const char *(*explain)(int status);
} terrace_driver;

static const char *terrace_setting(const char *variable) {
  const char *value = getenv(variable);
  return value && *value ? value : NULL;
}

/* The first of a null-terminated list of libraries that opens. */
static void *terrace_open_any(const char *const *names) {
  void *library = NULL;
  for (; *names && !library; names++) library = dlopen(*names, RTLD_NOW | RTLD_LOCAL);
  return library;
}

/* Fills a struct of function pointers from a list of their symbols, with a space after each. */
static int32_t terrace_bind(void *library, const char *what, const char *symbols, void *functions) {
  for (const char *end; (end = strchr(symbols, ' ')); symbols = end + 1) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%.*s", (int)(end - symbols), symbols);
    void *address = dlsym(library, symbol);
    if (!address) return terrace_fail("RuntimeError", "%s lacks the function %s", what, symbol);
    memcpy(functions, &address, sizeof address);
    functions = (char *)functions + sizeof address;
  }
  return 0;
}

/* These make a struct of pointers and the list of symbols from one table of functions. */
#define TERRACE_POINTER(result, name, ...) result (*name)(__VA_ARGS__);
#define TERRACE_NAME(result, name, ...) #name " "

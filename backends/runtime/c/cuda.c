/* ---- CUDA's driver ---- Handles are pointers, and the numbers are those of <cuda.h>.
   Work goes to the device's primary context, which other libraries share. */

#define TERRACE_CUDA_FUNCTIONS(F)                                                                          \
  F(int, cuInit, unsigned)                                                                                 \
  F(int, cuGetErrorName, int, const char **)                                                               \
  F(int, cuDeviceGetCount, int *)                                                                          \
  F(int, cuDeviceGet, int *, int)                                                                          \
  F(int, cuDeviceGetName, char *, int, int)                                                                \
  F(int, cuDeviceGetAttribute, int *, int, int)                                                            \
  F(int, cuDeviceTotalMem_v2, size_t *, int)                                                               \
  F(int, cuDevicePrimaryCtxRetain, void **, int)                                                           \
  F(int, cuCtxPushCurrent_v2, void *)                                                                      \
  F(int, cuCtxPopCurrent_v2, void **)                                                                      \
  F(int, cuStreamSynchronize, void *)                                                                      \
  F(int, cuModuleLoadData, void **, const void *)                                                          \
  F(int, cuModuleUnload, void *)                                                                           \
  F(int, cuModuleGetFunction, void **, void *, const char *)                                               \
  F(int, cuFuncSetAttribute, void *, int, int)                                                             \
  F(int, cuMemAlloc_v2, void **, size_t)                                                                   \
  F(int, cuMemFree_v2, void *)                                                                             \
  F(int, cuMemcpyHtoD_v2, void *, const void *, size_t)                                                    \
  F(int, cuMemcpyDtoH_v2, void *, void *, size_t)                                                          \
  F(int, cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,     \
    void *, void **, void **)                                                                              \
  F(int, cuEventCreate, void **, unsigned)                                                                 \
  F(int, cuEventRecord, void *, void *)                                                                    \
  F(int, cuEventSynchronize, void *)                                                                       \
  F(int, cuEventElapsedTime, float *, void *, void *)

enum {
  TERRACE_CU_MAX_THREADS_PER_BLOCK = 1,
  TERRACE_CU_MAX_BLOCK_DIM_X = 2,
  TERRACE_CU_MAX_SHARED_MEMORY_PER_BLOCK = 8,
  TERRACE_CU_MULTIPROCESSOR_COUNT = 16,
  TERRACE_CU_COMPUTE_CAPABILITY_MAJOR = 75,
  TERRACE_CU_COMPUTE_CAPABILITY_MINOR = 76,
  TERRACE_CU_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
  TERRACE_CU_FUNC_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
  TERRACE_CU_ERROR_OUT_OF_MEMORY = 2,
  TERRACE_CU_GRID_TOO_LARGE = -1 /* our own */
};

static struct { TERRACE_CUDA_FUNCTIONS(TERRACE_POINTER) } terrace_cu;
static void *terrace_cu_library, *terrace_cu_context, *terrace_cu_events[2];

/* The latest loan of the thread's calls. With one, work goes to its stream, and else to the default one. */
static _Thread_local terrace_loan *terrace_loans;
static void *terrace_cu_stream(void) { return terrace_loans ? terrace_loans->stream : NULL; }

static const char *terrace_cu_explain(int status) {
  const char *name = NULL;
  if (status == TERRACE_CU_GRID_TOO_LARGE) return "a grid has at most 2147483647 x 65535 x 65535 blocks";
  return terrace_cu.cuGetErrorName(status, &name) == 0 && name ? name : "a CUDA error";
}

static int terrace_cu_is_out_of_memory(int status) { return status == TERRACE_CU_ERROR_OUT_OF_MEMORY; }

static int32_t terrace_cu_load(void) {
  static const char *const names[] = {"libcuda.so.1", "/usr/local/nvidia/lib64/libcuda.so.1",
                                      "/usr/lib/wsl/lib/libcuda.so.1", NULL};
  const char *chosen = terrace_setting("TERRACE_CUDA");
  void *library = chosen ? dlopen(chosen, RTLD_NOW | RTLD_LOCAL) : terrace_open_any(names);
  if (chosen && !library) return terrace_fail("RuntimeError", "cannot load $TERRACE_CUDA: %s", dlerror());
  if (!library)
    return terrace_fail("RuntimeError", "CUDA is not installed: cannot load libcuda.so.1; install NVIDIA's driver, "
                                        "or name the library in $TERRACE_CUDA");
  terrace_cu_library = library;
  return terrace_bind(library, "the CUDA driver", TERRACE_CUDA_FUNCTIONS(TERRACE_NAME), &terrace_cu);
}

static int64_t terrace_cu_ask(int device, int attribute) {
  int answer = 0;
  return terrace_cu.cuDeviceGetAttribute(&answer, attribute, device) == 0 ? answer : 0;
}

static void terrace_cu_describe(int id, terrace_device *device) {
  size_t memory = 0;
  terrace_cu.cuDeviceTotalMem_v2(&memory, id);
  *device = (terrace_device){
      .is_gpu = 1,
      .has_f64 = 1,
      .capability = 10 * terrace_cu_ask(id, TERRACE_CU_COMPUTE_CAPABILITY_MAJOR) +
                    terrace_cu_ask(id, TERRACE_CU_COMPUTE_CAPABILITY_MINOR),
      .cores = terrace_cu_ask(id, TERRACE_CU_MULTIPROCESSOR_COUNT),
      .memory_bytes = (int64_t)memory,
      .shared_bytes = terrace_cu_ask(id, TERRACE_CU_MAX_SHARED_MEMORY_PER_BLOCK),
      .most_shared_bytes = terrace_cu_ask(id, TERRACE_CU_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .has_fast_shared = 1,
      .threads = terrace_cu_ask(id, TERRACE_CU_MAX_THREADS_PER_BLOCK),
      .handle = (void *)(intptr_t)id};
  for (int axis = 0; axis < 3; axis++)
    device->threads_along[axis] = terrace_cu_ask(id, TERRACE_CU_MAX_BLOCK_DIM_X + axis);
  terrace_cu.cuDeviceGetName(device->name, sizeof device->name - 1, id);
}

static int32_t terrace_cu_list(terrace_device *devices, int *count) {
  int found = 0, id = 0;
  if (terrace_cu_load() != 0) return -1;
  int status = terrace_cu.cuInit(0);
  if (status == 0) status = terrace_cu.cuDeviceGetCount(&found);
  for (int i = 0; status == 0 && i < found && i < TERRACE_MAX_DEVICES; i++)
    if ((status = terrace_cu.cuDeviceGet(&id, i)) == 0) terrace_cu_describe(id, &devices[(*count)++]);
  if (*count > 0) return 0;
  return terrace_fail("RuntimeError", "CUDA has no device: %s", status ? terrace_cu_explain(status) : "none is listed");
}

static int terrace_cu_open(const terrace_device *device) {
  return terrace_cu.cuDevicePrimaryCtxRetain(&terrace_cu_context, (int)(intptr_t)device->handle);
}

static int terrace_cu_enter(void) { return terrace_cu.cuCtxPushCurrent_v2(terrace_cu_context); }

static void terrace_cu_leave(void) {
  void *ours;
  terrace_cu.cuCtxPopCurrent_v2(&ours);
}

static int32_t terrace_cu_build(const terrace_device *device, const terrace_program *program, int variant,
                                void **module) {
  const char *suffix = program->is_exact ? "a" : "";
  if (program->is_exact ? device->capability != program->capability : device->capability < program->capability)
    return terrace_fail("RuntimeError", "the kernels use instructions of sm_%d%s, which %s (sm_%d) lacks: compile them for it",
                        (int64_t)program->capability, suffix, device->name, device->capability);
  char *code = terrace_compile_cuda(program->sources[variant], (int)device->capability, suffix, 0);
  if (!code) return -1;
  int status = terrace_cu.cuModuleLoadData(module, code);
  free(code);
  if (status == 0) return 0;
  return terrace_fail("RuntimeError", "cannot load the kernels on %s: %s (%d); NVRTC may be newer than the driver",
                      device->name, terrace_cu_explain(status), (int64_t)status);
}

static int terrace_cu_find(void *module, const terrace_kernel *wanted, void **kernel) {
  int status = terrace_cu.cuModuleGetFunction(kernel, module, wanted->name);
  if (status != 0 || wanted->shared_bytes == 0) return status;
  return terrace_cu.cuFuncSetAttribute(*kernel, TERRACE_CU_FUNC_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)wanted->shared_bytes);
}

/* Fills the 128 bytes of a CUtensorMap. Drivers before CUDA 12 cannot, and run no kernel that needs one. */
static int32_t terrace_cu_describe_box(const terrace_box *box, void *map) {
  static struct {
    int (*encode)(void *, int, uint32_t, void *, const uint64_t *, const uint64_t *, const uint32_t *, const uint32_t *,
                  int, int, int, int);
  } driver;
  if (box->buffer->bytes == 0) return 0;
  if (!driver.encode && terrace_bind(terrace_cu_library, "the CUDA driver", "cuTensorMapEncodeTiled ", &driver) != 0) return -1;
  uint64_t extents[5], strides[5], stride = (uint64_t)box->element_bytes;
  uint32_t sides[5], steps[5] = {1, 1, 1, 1, 1};
  for (int i = 0; i < box->rank; i++) {
    extents[i] = (uint64_t)box->extents[box->rank - 1 - i], sides[i] = (uint32_t)box->sides[box->rank - 1 - i];
    strides[i] = stride *= extents[i];
    if (extents[i] > INT32_MAX)
      return terrace_fail("ValueError", "the copy engine takes extents below 2^31, found %d", (int64_t)extents[i]);
  }
  enum { NO_INTERLEAVE = 0, FETCH_128_BYTES = 2, FILL_WITH_ZEROS = 0 };
  int unsigned_type = box->element_bytes / 2, swizzle = __builtin_ctz(sides[0] * (uint32_t)box->element_bytes / 16);
  int status = driver.encode(map, unsigned_type, (uint32_t)box->rank, box->buffer->memory, extents, strides, sides, steps,
                             NO_INTERLEAVE, swizzle, FETCH_128_BYTES, FILL_WITH_ZEROS);
  return status ? terrace_fail("RuntimeError", "cannot describe a buffer to the copy engine: %s", terrace_cu_explain(status)) : 0;
}

static void terrace_cu_drop_kernel(void *kernel) { (void)kernel; }

static void terrace_cu_drop_module(void *module) {
  terrace_cu.cuStreamSynchronize(NULL);
  terrace_cu.cuModuleUnload(module);
}

static int terrace_cu_allocate(size_t bytes, void **memory) { return terrace_cu.cuMemAlloc_v2(memory, bytes); }

/* A kernel that is still queued may use the memory. */
static void terrace_cu_release(void *memory) {
  terrace_cu.cuStreamSynchronize(NULL);
  terrace_cu.cuMemFree_v2(memory);
}

/* The copy may return once the data is staged, and its time would then pass for a kernel's. */
static int terrace_cu_upload(void *memory, const void *host, size_t bytes) {
  int status = terrace_cu.cuMemcpyHtoD_v2(memory, host, bytes);
  return status ? status : terrace_cu.cuStreamSynchronize(NULL);
}

static int terrace_cu_download(void *memory, void *host, size_t bytes) {
  return terrace_cu.cuMemcpyDtoH_v2(host, memory, bytes);
}

static int terrace_cu_launch(terrace_launch *launch, double *seconds) {
  const int64_t *blocks = launch->blocks, *threads = launch->threads;
  void **events = terrace_cu_events;
  if (blocks[0] > INT32_MAX || blocks[1] > UINT16_MAX || blocks[2] > UINT16_MAX) return TERRACE_CU_GRID_TOO_LARGE;
  int status = 0;
  for (int i = 0; i < 2 && seconds && status == 0; i++)
    if (!events[i]) status = terrace_cu.cuEventCreate(&events[i], 0);
  if (seconds && status == 0) status = terrace_cu.cuEventRecord(events[0], terrace_cu_stream());
  if (status == 0)
    status = terrace_cu.cuLaunchKernel(launch->kernel, (unsigned)blocks[0], (unsigned)blocks[1], (unsigned)blocks[2],
                                       (unsigned)threads[0], (unsigned)threads[1], (unsigned)threads[2],
                                       (unsigned)launch->shared_bytes, terrace_cu_stream(), launch->values, NULL);
  if (!seconds) return status;
  float milliseconds = 0;
  if (status == 0) status = terrace_cu.cuEventRecord(events[1], terrace_cu_stream());
  if (status == 0) status = terrace_cu.cuEventSynchronize(events[1]);
  if (status == 0) status = terrace_cu.cuEventElapsedTime(&milliseconds, events[0], events[1]);
  *seconds = milliseconds * 1e-3;
  return status;
}

static const terrace_driver terrace_cuda = {
    "CUDA", terrace_cu_list, terrace_cu_open, terrace_cu_enter, terrace_cu_leave, terrace_cu_build,
    terrace_cu_find, terrace_cu_drop_kernel, terrace_cu_drop_module, terrace_cu_allocate, terrace_cu_release,
    terrace_cu_upload, terrace_cu_download, terrace_cu_launch, terrace_cu_is_out_of_memory, terrace_cu_explain};

/* ---- OpenCL 1.2 ---- Handles are pointers, and the numbers are those of <CL/cl.h>. */

#include <pthread.h>

#define TERRACE_OPENCL_FUNCTIONS(F)                                                                        \
  F(int32_t, clGetPlatformIDs, uint32_t, void **, uint32_t *)                                              \
  F(int32_t, clGetDeviceIDs, void *, uint64_t, uint32_t, void **, uint32_t *)                              \
  F(int32_t, clGetDeviceInfo, void *, uint32_t, size_t, void *, size_t *)                                  \
  F(void *, clCreateContext, const intptr_t *, uint32_t, void *const *, void *, void *, int32_t *)         \
  F(int32_t, clReleaseContext, void *)                                                                     \
  F(void *, clCreateCommandQueue, void *, void *, uint64_t, int32_t *)                                     \
  F(void *, clCreateProgramWithSource, void *, uint32_t, const char **, const size_t *, int32_t *)         \
  F(int32_t, clBuildProgram, void *, uint32_t, void *const *, const char *, void *, void *)                \
  F(int32_t, clGetProgramBuildInfo, void *, void *, uint32_t, size_t, void *, size_t *)                    \
  F(int32_t, clReleaseProgram, void *)                                                                     \
  F(void *, clCreateKernel, void *, const char *, int32_t *)                                               \
  F(int32_t, clReleaseKernel, void *)                                                                      \
  F(int32_t, clSetKernelArg, void *, uint32_t, size_t, const void *)                                       \
  F(void *, clCreateBuffer, void *, uint64_t, size_t, void *, int32_t *)                                   \
  F(int32_t, clReleaseMemObject, void *)                                                                   \
  F(int32_t, clEnqueueWriteBuffer, void *, void *, uint32_t, size_t, size_t, const void *, uint32_t,       \
    void *, void **)                                                                                       \
  F(int32_t, clEnqueueReadBuffer, void *, void *, uint32_t, size_t, size_t, void *, uint32_t, void *,      \
    void **)                                                                                               \
  F(int32_t, clEnqueueNDRangeKernel, void *, void *, uint32_t, const size_t *, const size_t *,             \
    const size_t *, uint32_t, void *, void **)                                                             \
  F(int32_t, clWaitForEvents, uint32_t, void *const *)                                                     \
  F(int32_t, clGetEventProfilingInfo, void *, uint32_t, size_t, void *, size_t *)                          \
  F(int32_t, clReleaseEvent, void *)                                                                       \
  F(int32_t, clFinish, void *)

enum {
  TERRACE_CL_DEVICE_TYPE = 0x1000,
  TERRACE_CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
  TERRACE_CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
  TERRACE_CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
  TERRACE_CL_DEVICE_SINGLE_FP_CONFIG = 0x101b,
  TERRACE_CL_DEVICE_GLOBAL_MEM_SIZE = 0x101f,
  TERRACE_CL_DEVICE_LOCAL_MEM_TYPE = 0x1022,
  TERRACE_CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
  TERRACE_CL_DEVICE_NAME = 0x102b,
  TERRACE_CL_DEVICE_PLATFORM = 0x1031,
  TERRACE_CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
  TERRACE_CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000,
  TERRACE_CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV = 0x4001,
  TERRACE_CL_CONTEXT_PLATFORM = 0x1084,
  TERRACE_CL_PROGRAM_BUILD_LOG = 0x1183,
  TERRACE_CL_PROFILING_COMMAND_START = 0x1282,
  TERRACE_CL_PROFILING_COMMAND_END = 0x1283,
  TERRACE_CL_DEVICE_TYPE_GPU = 1 << 2,
  TERRACE_CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
  TERRACE_CL_QUEUE_PROFILING_ENABLE = 1 << 1,
  TERRACE_CL_MEM_READ_WRITE = 1,
  TERRACE_CL_LOCAL = 1
};
#define TERRACE_CL_DEVICE_TYPE_ALL 0xffffffffu

static struct { TERRACE_OPENCL_FUNCTIONS(TERRACE_POINTER) } terrace_cl;
static void *terrace_cl_context, *terrace_cl_queue;

static int32_t terrace_cl_load(void) {
  static const char *const names[] = {"libOpenCL.so.1", "libOpenCL.so", "libmali.so", "libGLES_mali.so", NULL};
  const char *chosen = terrace_setting("TERRACE_OPENCL");
  void *library = dlopen(chosen, RTLD_NOW | RTLD_LOCAL);
  if (chosen && !library) return terrace_fail("RuntimeError", "cannot load $TERRACE_OPENCL: %s", dlerror());
  /* An OpenCL that the process already has, such as Oclgrind, comes before the system's. */
  if (!chosen && !(library && dlsym(library, "clGetPlatformIDs"))) library = terrace_open_any(names);
  if (!library)
    return terrace_fail("RuntimeError", "OpenCL is not installed: cannot load libOpenCL.so.1; install an ICD "
                                        "loader and a driver, or name the library in $TERRACE_OPENCL");
  return terrace_bind(library, "the OpenCL library", TERRACE_OPENCL_FUNCTIONS(TERRACE_NAME), &terrace_cl);
}

/* An integer of up to 64 bits, or 0 if the device does not know the question. */
static int64_t terrace_cl_ask(void *device, uint32_t question) {
  int64_t answer = 0;
  return terrace_cl.clGetDeviceInfo(device, question, sizeof answer, &answer, NULL) == 0 ? answer : 0;
}

static void terrace_cl_describe(void *id, terrace_device *device) {
  char name[1024] = "";
  size_t along[16] = {0};
  terrace_cl.clGetDeviceInfo(id, TERRACE_CL_DEVICE_NAME, sizeof name - 1, name, NULL);
  terrace_cl.clGetDeviceInfo(id, TERRACE_CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof along, along, NULL);
  *device = (terrace_device){
      .is_gpu = (terrace_cl_ask(id, TERRACE_CL_DEVICE_TYPE) & TERRACE_CL_DEVICE_TYPE_GPU) != 0,
      .has_f64 = terrace_cl_ask(id, TERRACE_CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
      .cores = terrace_cl_ask(id, TERRACE_CL_DEVICE_MAX_COMPUTE_UNITS),
      .memory_bytes = terrace_cl_ask(id, TERRACE_CL_DEVICE_GLOBAL_MEM_SIZE),
      .shared_bytes = terrace_cl_ask(id, TERRACE_CL_DEVICE_LOCAL_MEM_SIZE),
      .has_fast_shared = terrace_cl_ask(id, TERRACE_CL_DEVICE_LOCAL_MEM_TYPE) == TERRACE_CL_LOCAL,
      .threads = terrace_cl_ask(id, TERRACE_CL_DEVICE_MAX_WORK_GROUP_SIZE),
      .threads_along = {(int64_t)along[0], (int64_t)along[1], (int64_t)along[2]},
      .handle = id};
  if (strstr(name, "NVIDIA") || strstr(name, "Tesla"))
    device->capability = 10 * terrace_cl_ask(id, TERRACE_CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                         terrace_cl_ask(id, TERRACE_CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  memcpy(device->name, name, sizeof device->name - 1);
}

/* A driver for the CPU, such as PoCL, keeps the private arrays of a whole block on the stack of one of
   its threads, and checks nothing. So the threads that it starts get more than the usual few MiB. */
enum { TERRACE_CL_STACK = 128 << 20 };

/* Sets the size of new threads' stacks and returns the old one, or 0 if the C library cannot. */
static size_t terrace_swap_default_stack(size_t bytes) {
  void *process = dlopen(NULL, RTLD_NOW);
  void *getter = dlsym(process, "pthread_getattr_default_np"), *setter = dlsym(process, "pthread_setattr_default_np");
  int (*get)(pthread_attr_t *), (*set)(const pthread_attr_t *);
  memcpy(&get, &getter, sizeof get);
  memcpy(&set, &setter, sizeof set);
  pthread_attr_t defaults;
  size_t old = 0;
  if (!bytes || !get || !set || get(&defaults) != 0) return 0;
  pthread_attr_getstacksize(&defaults, &old);
  if (pthread_attr_setstacksize(&defaults, bytes) == 0) set(&defaults);
  pthread_attr_destroy(&defaults);
  return old;
}

static int32_t terrace_cl_list(terrace_device *devices, int *count) {
  void *platforms[TERRACE_MAX_DEVICES], *ids[TERRACE_MAX_DEVICES];
  uint32_t known = 0;
  if (terrace_cl_load() != 0) return -1;
  size_t usual_stack = terrace_swap_default_stack(TERRACE_CL_STACK);
  if (terrace_cl.clGetPlatformIDs(TERRACE_MAX_DEVICES, platforms, &known) != 0) known = 0;
  for (uint32_t platform = 0; platform < known && platform < TERRACE_MAX_DEVICES; platform++) {
    uint32_t found = 0;
    if (terrace_cl.clGetDeviceIDs(platforms[platform], TERRACE_CL_DEVICE_TYPE_ALL, TERRACE_MAX_DEVICES, ids, &found))
      continue;
    for (uint32_t i = 0; i < found && *count < TERRACE_MAX_DEVICES; i++)
      terrace_cl_describe(ids[i], &devices[(*count)++]);
  }
  terrace_swap_default_stack(usual_stack);
  if (*count > 0) return 0;
  return terrace_fail("RuntimeError", "OpenCL has no device: install the driver of a GPU, or PoCL for the CPU");
}

static int terrace_cl_open(const terrace_device *device) {
  int32_t status = 0;
  intptr_t platform = (intptr_t)terrace_cl_ask(device->handle, TERRACE_CL_DEVICE_PLATFORM);
  intptr_t properties[] = {TERRACE_CL_CONTEXT_PLATFORM, platform, 0};
  size_t usual_stack = terrace_swap_default_stack(TERRACE_CL_STACK);
  terrace_cl_context = terrace_cl.clCreateContext(properties, 1, &device->handle, NULL, NULL, &status);
  terrace_swap_default_stack(usual_stack);
  if (status != 0) return status;
  terrace_cl_queue =
      terrace_cl.clCreateCommandQueue(terrace_cl_context, device->handle, TERRACE_CL_QUEUE_PROFILING_ENABLE, &status);
  if (status != 0) terrace_cl.clReleaseContext(terrace_cl_context);
  return status;
}

static int terrace_cl_enter(void) { return 0; }
static void terrace_cl_leave(void) {}

static const char *terrace_cl_explain(int status) {
  switch (status) {
  case -2: return "CL_DEVICE_NOT_AVAILABLE";
  case -3: return "CL_COMPILER_NOT_AVAILABLE";
  case -4: return "CL_MEM_OBJECT_ALLOCATION_FAILURE";
  case -5: return "CL_OUT_OF_RESOURCES";
  case -6: return "CL_OUT_OF_HOST_MEMORY";
  case -11: return "CL_BUILD_PROGRAM_FAILURE";
  case -14: return "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST";
  case -36: return "CL_INVALID_COMMAND_QUEUE";
  case -43: return "CL_INVALID_BUILD_OPTIONS";
  case -54: return "CL_INVALID_WORK_GROUP_SIZE";
  case -55: return "CL_INVALID_WORK_ITEM_SIZE";
  case -61: return "CL_INVALID_BUFFER_SIZE";
  case -63: return "CL_INVALID_GLOBAL_WORK_SIZE";
  default: return "an OpenCL error";
  }
}

static int terrace_cl_is_out_of_memory(int status) { return status == -4 || status == -6 || status == -61; }

static int32_t terrace_cl_build(const terrace_device *device, const terrace_program *wanted, int variant, void **module) {
  const char *source = wanted->sources[variant];
  int32_t status = 0;
  void *program = terrace_cl.clCreateProgramWithSource(terrace_cl_context, 1, &source, NULL, &status);
  int64_t floats = terrace_cl_ask(device->handle, TERRACE_CL_DEVICE_SINGLE_FP_CONFIG);
  const char *options = floats & TERRACE_CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                            ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                            : "-cl-std=CL1.2 -w";
  if (status == 0) status = terrace_cl.clBuildProgram(program, 1, &device->handle, options, NULL, NULL);
  if (status == 0) {
    *module = program;
    return 0;
  }
  size_t length = 0;
  if (program) terrace_cl.clGetProgramBuildInfo(program, device->handle, TERRACE_CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
  char *log = calloc(length + 1, 1);
  if (log && length)
    terrace_cl.clGetProgramBuildInfo(program, device->handle, TERRACE_CL_PROGRAM_BUILD_LOG, length, log, NULL);
  terrace_fail("RuntimeError", "cannot build the kernels for %s: %s (%d)\n%s", device->name,
               terrace_cl_explain(status), (int64_t)status, log ? log : "");
  free(log);
  if (program) terrace_cl.clReleaseProgram(program);
  return -1;
}

static int terrace_cl_find(void *module, const terrace_kernel *wanted, void **kernel) {
  int32_t status = 0;
  *kernel = terrace_cl.clCreateKernel(module, wanted->name, &status);
  return status;
}

static void terrace_cl_drop_kernel(void *kernel) { terrace_cl.clReleaseKernel(kernel); }

/* A driver that still compiles or runs a kernel while the process exits may crash it. */
static void terrace_cl_drop_module(void *module) {
  terrace_cl.clFinish(terrace_cl_queue);
  terrace_cl.clReleaseProgram(module);
}

static int terrace_cl_allocate(size_t bytes, void **memory) {
  int32_t status = 0;
  *memory = terrace_cl.clCreateBuffer(terrace_cl_context, TERRACE_CL_MEM_READ_WRITE, bytes, NULL, &status);
  return status;
}

static void terrace_cl_release(void *memory) { terrace_cl.clReleaseMemObject(memory); }

static int terrace_cl_upload(void *memory, const void *host, size_t bytes) {
  return terrace_cl.clEnqueueWriteBuffer(terrace_cl_queue, memory, 1, 0, bytes, host, 0, NULL, NULL);
}

static int terrace_cl_download(void *memory, void *host, size_t bytes) {
  return terrace_cl.clEnqueueReadBuffer(terrace_cl_queue, memory, 1, 0, bytes, host, 0, NULL, NULL);
}

static int terrace_cl_launch(terrace_launch *launch, double *seconds) {
  size_t all[3], group[3];
  for (int axis = 0; axis < 3; axis++) {
    group[axis] = (size_t)launch->threads[axis];
    if (__builtin_mul_overflow(group[axis], (size_t)launch->blocks[axis], &all[axis])) return -63;
  }
  int32_t status = 0;
  for (int i = 0; i < launch->count && status == 0; i++)
    status = terrace_cl.clSetKernelArg(launch->kernel, (uint32_t)i, launch->sizes[i], launch->values[i]);
  void *event = NULL;
  if (status == 0)
    status = terrace_cl.clEnqueueNDRangeKernel(terrace_cl_queue, launch->kernel, 3, NULL, all, group, 0, NULL,
                                               seconds ? &event : NULL);
  if (status != 0 || !seconds) return status;
  uint64_t start = 0, end = 0;
  status = terrace_cl.clWaitForEvents(1, &event);
  terrace_cl.clGetEventProfilingInfo(event, TERRACE_CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
  terrace_cl.clGetEventProfilingInfo(event, TERRACE_CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  terrace_cl.clReleaseEvent(event);
  *seconds = (double)(end - start) * 1e-9;
  return status;
}

static const terrace_driver terrace_opencl = {
    "OpenCL", terrace_cl_list, terrace_cl_open, terrace_cl_enter, terrace_cl_leave, terrace_cl_build,
    terrace_cl_find, terrace_cl_drop_kernel, terrace_cl_drop_module, terrace_cl_allocate, terrace_cl_release,
    terrace_cl_upload, terrace_cl_download, terrace_cl_launch, terrace_cl_is_out_of_memory, terrace_cl_explain};

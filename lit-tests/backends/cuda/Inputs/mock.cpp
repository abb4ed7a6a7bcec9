// A CUDA driver and an NVRTC in one library, which run kernels on this CPU. The "machine code" is the
// path of a library that the C++ compiler makes from the source and threads.h. It aborts on any misuse
// of the API, and fails the function that $MOCK_FAILS names, as `NAME:STATUS` or `NAME:STATUS:SKIPPED_CALLS`.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <map>
#include <string>
#include <unistd.h>

#define REQUIRE(condition) \
  if (!(condition)) fprintf(stderr, "mock: %s needs %s\n", __func__, #condition), abort()
#define MAY_FAIL \
  if (int status = failure(__func__)) return status
#define IN_CONTEXT \
  REQUIRE(depth > 0); \
  MAY_FAIL

static thread_local int depth;
static bool is_initialised;
static std::map<void *, size_t> &blocks = *new std::map<void *, size_t>;

// What has been asked of a stream other than the default one. Tests may read and set these.
extern "C" {
struct {
  long stream, is_capturing, launches, copies, waits, allocations;
} mock_stream;
void *TVMFFIEnvGetStream(int, int) { return (void *)mock_stream.stream; }
}
#define ON_STREAM(counter) \
  IN_CONTEXT; \
  REQUIRE((long)stream == mock_stream.stream); \
  mock_stream.counter++

static int failure(const char *function) {
  static int calls;
  const char *setting = getenv("MOCK_FAILS");
  char name[64];
  int status = 0, skipped = 0;
  if (!setting || sscanf(setting, "%63[^:]:%d:%d", name, &status, &skipped) < 2 || strcmp(name, function)) return 0;
  return calls++ < skipped ? 0 : status;
}

struct Program {
  std::string source, library, log;
};

extern "C" {
int cuInit(unsigned flags) {
  MAY_FAIL;
  is_initialised = flags == 0;
  return 0;
}
int cuGetErrorName(int status, const char **name) {
  *name = status == 2 ? "CUDA_ERROR_OUT_OF_MEMORY" : status == 100 ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR_ILLEGAL_ADDRESS";
  return 0;
}
int cuDeviceGetCount(int *count) {
  REQUIRE(is_initialised);
  return *count = 2, 0;
}
int cuDeviceGet(int *device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char *name, int room, int device) { return snprintf(name, room, device ? "Mock Hopper" : "Mock Turing"), 0; }
int cuDeviceGetAttribute(int *value, int attribute, int device) {
  std::map<int, int> known = {{1, 1024}, {2, 1024}, {3, 1024}, {4, 64}, {8, 49152}, {16, 4}, {75, 7 + 2 * device}, {76, device ? 0 : 5}, {97, 232448}};
  return *value = known.at(attribute), 0;
}
int cuDeviceTotalMem_v2(size_t *bytes, int) { return *bytes = size_t(1) << 30, 0; }
int cuDevicePrimaryCtxRetain(void **context, int) {
  MAY_FAIL;
  return *context = &blocks, 0;
}
int cuCtxPushCurrent_v2(void *context) {
  REQUIRE(context == &blocks && depth == 0);
  return depth++, 0;
}
int cuCtxPopCurrent_v2(void **context) {
  REQUIRE(depth == 1);
  return *context = &blocks, depth--, 0;
}
int cuStreamSynchronize(void *stream) {
  ON_STREAM(waits);
  REQUIRE(!mock_stream.is_capturing);
  return 0;
}
int cuModuleLoadData(void **module, const char *path) {
  REQUIRE(depth > 0);
  *module = dlopen(path, RTLD_NOW);
  unlink(path);
  REQUIRE(*module);
  return failure(__func__);
}
int cuModuleUnload(void *module) {
  IN_CONTEXT;
  return dlclose(module);
}
int cuModuleGetFunction(void **function, void *module, const char *name) {
  IN_CONTEXT;
  *function = dlsym(module, (std::string("mock_") + name).c_str());
  return *function ? 0 : 500;
}
int cuMemAlloc_v2(void **memory, size_t bytes) {
  IN_CONTEXT;
  REQUIRE(bytes > 0);
  if (bytes > size_t(1) << 30 || posix_memalign(memory, 256, bytes)) return 2;
  memset(*memory, 0xa5, blocks[*memory] = bytes);
  return 0;
}
int cuMemFree_v2(void *memory) {
  IN_CONTEXT;
  REQUIRE(blocks.erase(memory));
  return free(memory), 0;
}
int cuFuncSetAttribute(void *, int, int) { abort(); }
int cuMemPoolCreate(void **pool, const void *) { return *pool = &blocks, 0; }
int cuMemPoolSetAttribute(void *, int, void *) { return 0; }
int cuStreamIsCapturing(void *, int *state) { return *state = mock_stream.is_capturing, 0; }
int cuMemAllocFromPoolAsync(void **memory, size_t bytes, void *, void *stream) {
  ON_STREAM(allocations);
  return cuMemAlloc_v2(memory, bytes);
}
int cuMemFreeAsync(void *memory, void *stream) {
  REQUIRE((long)stream == mock_stream.stream);
  return cuMemFree_v2(memory);
}
int cuMemcpyAsync(void *to, const void *from, size_t bytes, void *stream) {
  ON_STREAM(copies);
  return memcpy(to, from, bytes), 0;
}
int cuMemcpyHtoD_v2(void *memory, const void *host, size_t bytes) {
  IN_CONTEXT;
  REQUIRE(blocks[memory] >= bytes);
  return memcpy(memory, host, bytes), 0;
}
int cuMemcpyDtoH_v2(void *host, void *memory, size_t bytes) {
  IN_CONTEXT;
  REQUIRE(blocks[memory] >= bytes);
  return memcpy(host, memory, bytes), 0;
}
int cuLaunchKernel(void *function, unsigned gx, unsigned gy, unsigned gz, unsigned tx, unsigned ty, unsigned tz, unsigned,
                   void *stream, void **parameters, void **) {
  ON_STREAM(launches);
  REQUIRE(gx && gy && gz && gy <= 65535 && gz <= 65535 && tx * ty * tz <= 1024 && tz <= 64);
  unsigned sizes[] = {gx, gy, gz, tx, ty, tz};
  return ((void (*)(unsigned *, void **))function)(sizes, parameters), 0;
}
int cuEventCreate(void **event, unsigned) {
  IN_CONTEXT;
  return *event = &blocks, 0;
}
int cuEventRecord(void *event, void *) { return event ? cuStreamSynchronize(nullptr) : 400; }
int cuEventSynchronize(void *event) { return cuEventRecord(event, nullptr); }
int cuEventElapsedTime(float *milliseconds, void *, void *) { return *milliseconds = 0.25f, 0; }

int nvrtcCreateProgram(Program **program, const char *source, const char *, int, const char **, const char **) {
  return *program = new Program{source, "", "kernels.cu(1): error: the mock was told to fail"}, 0;
}
int nvrtcCompileProgram(Program *program, int, const char *const *) {
  MAY_FAIL;
  char path[] = "/tmp/terrace-mock-XXXXXX";
  close(mkstemp(path));
  std::string text = program->source, start = ")\nvoid ";
  for (size_t at = 0; (at = program->source.find(start, at)) != std::string::npos;) {
    at += start.size();
    text += "MOCK_KERNEL(" + program->source.substr(at, program->source.find('(', at) - at) + ")\n";
  }
  std::string command = "c++ -std=c++17 -w -shared -fPIC -ffp-contract=off -frounding-math -fsanitize=alignment "
                        "-fsanitize-undefined-trap-on-error -include " MOCK_THREADS " -x c++ - -o ";
  FILE *compiler = popen((command + (program->library = path)).c_str(), "w");
  fputs(text.c_str(), compiler);
  return pclose(compiler) ? 6 : 0;
}
int nvrtcDestroyProgram(Program **program) { return delete *program, 0; }
int nvrtcGetProgramLogSize(Program *program, size_t *size) { return *size = program->log.size() + 1, 0; }
int nvrtcGetProgramLog(Program *program, char *log) { return strcpy(log, program->log.c_str()), 0; }
int nvrtcGetCUBINSize(Program *program, size_t *size) { return *size = program->library.size() + 1, 0; }
int nvrtcGetCUBIN(Program *program, char *code) { return strcpy(code, program->library.c_str()), 0; }
int nvrtcGetPTXSize(Program *program, size_t *size) { return nvrtcGetCUBINSize(program, size); }
int nvrtcGetPTX(Program *program, char *code) { return nvrtcGetCUBIN(program, code); }
int nvrtcGetNumSupportedArchs(int *count) { return *count = 2, 0; }
int nvrtcGetSupportedArchs(int *known) { return known[0] = 75, known[1] = 90, 0; }
const char *nvrtcGetErrorString(int) { return "NVRTC_ERROR_COMPILATION"; }
}

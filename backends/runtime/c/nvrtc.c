/* ---- NVRTC, which compiles CUDA C++ ---- */
#include <glob.h>
#include <pthread.h>

#define TERRACE_NVRTC_FUNCTIONS(F)                                                                         \
  F(int, nvrtcCreateProgram, void **, const char *, const char *, int, const char **, const char **)       \
  F(int, nvrtcCompileProgram, void *, int, const char *const *)                                            \
  F(int, nvrtcDestroyProgram, void **)                                                                     \
  F(int, nvrtcGetProgramLogSize, void *, size_t *)                                                         \
  F(int, nvrtcGetProgramLog, void *, char *)                                                               \
  F(int, nvrtcGetPTXSize, void *, size_t *)                                                                \
  F(int, nvrtcGetPTX, void *, char *)                                                                      \
  F(int, nvrtcGetCUBINSize, void *, size_t *)                                                              \
  F(int, nvrtcGetCUBIN, void *, char *)                                                                    \
  F(int, nvrtcGetNumSupportedArchs, int *)                                                                 \
  F(int, nvrtcGetSupportedArchs, int *)                                                                    \
  F(const char *, nvrtcGetErrorString, int)

static struct { TERRACE_NVRTC_FUNCTIONS(TERRACE_POINTER) } terrace_nvrtc;

static void *terrace_open_match(const char *folder, const char *below, const char *pattern) {
  char path[4096];
  glob_t found;
  void *library = NULL;
  if (!folder || snprintf(path, sizeof path, "%s%s/%s", folder, below, pattern) >= (int)sizeof path) return NULL;
  if (glob(path, 0, NULL, &found) != 0) return NULL;
  for (size_t i = found.gl_pathc; i > 0 && !library; i--) library = dlopen(found.gl_pathv[i - 1], RTLD_NOW);
  globfree(&found);
  return library;
}

/* NVRTC asks the loader for its built-ins by name, and finds them in such a folder only if they are open. */
static void *terrace_nvrtc_in(const char *folder, const char *below) {
  void *library = terrace_open_match(folder, below, "libnvrtc.so*");
  if (library) terrace_open_match(folder, below, "libnvrtc-builtins.so*");
  return library;
}

static int32_t terrace_nvrtc_find(void) {
  static const char *const names[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so", NULL};
  const char *chosen = terrace_setting("TERRACE_NVRTC");
  void *library = terrace_nvrtc_in(chosen, "");
  if (chosen && !library)
    return terrace_fail("RuntimeError", "expected a folder with libnvrtc.so in $TERRACE_NVRTC, found %s", chosen);
  if (!library) library = terrace_nvrtc_in(terrace_setting("CUDA_HOME"), "/lib*");
  if (!library) library = terrace_nvrtc_in(terrace_setting("CUDA_PATH"), "/lib*");
  if (!library) library = terrace_open_any(names);
  if (!library) library = terrace_nvrtc_in("/usr/local/cuda", "/lib*");
  if (!library)
    return terrace_fail("RuntimeError", "NVRTC is not installed: cannot load libnvrtc.so; install the CUDA toolkit, "
                                        "or the PyPI package nvidia-cuda-nvrtc with its folder in $TERRACE_NVRTC");
  return terrace_bind(library, "NVRTC", TERRACE_NVRTC_FUNCTIONS(TERRACE_NAME), &terrace_nvrtc);
}

static int32_t terrace_nvrtc_load(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static int is_loaded;
  pthread_mutex_lock(&lock);
  int32_t status = is_loaded ? 0 : terrace_nvrtc_find();
  is_loaded = status == 0;
  pthread_mutex_unlock(&lock);
  return status;
}

/* The newest architecture that NVRTC knows and that this capability can run, or else the capability. */
static int terrace_nvrtc_architecture(int capability) {
  int count = 0, known[256], best = 0;
  if (terrace_nvrtc.nvrtcGetNumSupportedArchs(&count) != 0 || count > 256) return capability;
  if (terrace_nvrtc.nvrtcGetSupportedArchs(known) != 0) return capability;
  for (int i = 0; i < count; i++)
    if (known[i] <= capability && known[i] > best) best = known[i];
  return best ? best : capability;
}

/* Compiles to machine code, or to PTX if that is asked for or the chip is newer than NVRTC. The caller
   frees the result, which is null after a failure. `suffix` is that of sm_90a, or empty. */
TERRACE_INTERNAL char *terrace_compile_cuda(const char *source, int capability, const char *suffix, int as_ptx) {
  if (terrace_nvrtc_load() != 0) return NULL;
  int architecture = terrace_nvrtc_architecture(capability);
  char target[64];
  as_ptx |= architecture != capability;
  snprintf(target, sizeof target, "--gpu-architecture=%s_%d%s", as_ptx ? "compute" : "sm", architecture,
           architecture == capability ? suffix : "");
  const char *options[] = {target,        "--std=c++17",     "--disable-warnings", "--fmad=false",
                           "--ftz=false", "--prec-div=true", "--prec-sqrt=true"};
  void *program = NULL;
  size_t size = 0;
  char *code = NULL;
  int status = terrace_nvrtc.nvrtcCreateProgram(&program, source, "kernels.cu", 0, NULL, NULL);
  if (status == 0) status = terrace_nvrtc.nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
  if (status == 0) status = (as_ptx ? terrace_nvrtc.nvrtcGetPTXSize : terrace_nvrtc.nvrtcGetCUBINSize)(program, &size);
  if (status == 0 && !(code = calloc(size + 1, 1))) status = 1; /* NVRTC_ERROR_OUT_OF_MEMORY */
  if (status == 0) status = (as_ptx ? terrace_nvrtc.nvrtcGetPTX : terrace_nvrtc.nvrtcGetCUBIN)(program, code);
  if (status != 0) {
    if (!program || terrace_nvrtc.nvrtcGetProgramLogSize(program, &size) != 0) size = 0;
    char *log = calloc(size + 1, 1);
    if (log && size) terrace_nvrtc.nvrtcGetProgramLog(program, log);
    terrace_fail("RuntimeError", "cannot build the kernels for sm_%d: %s\n%s", (int64_t)capability,
                 terrace_nvrtc.nvrtcGetErrorString(status), log ? log : "");
    free(log);
    free(code);
    code = NULL;
  }
  if (program) terrace_nvrtc.nvrtcDestroyProgram(&program);
  return code;
}

/* Calls into tvm-ffi's global registry, where Python's functions are. Its symbols are weak, and null
   unless the process has loaded it. This file follows runtime.c and abi.h. */

typedef struct {
  const char *data;
  size_t size;
} terrace_bytes;

/* DLPack's DLManagedTensor, followed by its own copy of the shape. */
typedef struct terrace_managed {
  terrace_tensor tensor;
  void *context;
  void (*deleter)(void *self);
  int64_t shape[];
} terrace_managed;

enum { TERRACE_SMALL_STRING = 11, TERRACE_FIRST_OBJECT = 64, TERRACE_STRING = 65, TERRACE_OBJECT_HEADER = 24 };

__attribute__((weak)) int TVMFFIFunctionGetGlobal(const terrace_bytes *name, void **function);
__attribute__((weak)) int TVMFFIFunctionCall(void *function, terrace_any *arguments, int32_t count, terrace_any *result);
__attribute__((weak)) int TVMFFITensorFromDLPack(terrace_managed *from, int32_t alignment, int32_t dense, void **object);
__attribute__((weak)) int TVMFFIObjectDecRef(void *object);
__attribute__((weak)) void TVMFFIErrorMoveFromRaised(void **error);
__attribute__((weak)) void TVMFFIErrorSetRaised(void *error);

/* A function that the caller must release, or null. */
static void *terrace_ffi_find(const char *name) {
  void *function = NULL;
  if (TVMFFIFunctionGetGlobal) TVMFFIFunctionGetGlobal(&(terrace_bytes){name, strlen(name)}, &function);
  return function;
}

static void terrace_ffi_release(const terrace_any *value) {
  if (value->kind >= TERRACE_FIRST_OBJECT) TVMFFIObjectDecRef((void *)value->payload);
}

static const terrace_bytes *terrace_ffi_texts(const void *object) {
  return (const terrace_bytes *)((const char *)object + TERRACE_OBJECT_HEADER);
}

/* Visits each registered name. The lister that tvm-ffi makes gives the count for -1, and else a name. */
static void terrace_ffi_each_name(void (*visit)(void *state, terrace_bytes name), void *state) {
  void *maker = terrace_ffi_find("ffi.FunctionListGlobalNamesFunctor");
  if (!maker) return;
  terrace_any lister = {0, 0, 0}, count = {0, 0, 0}, position = {TERRACE_INT, 0, -1};
  if (TVMFFIFunctionCall(maker, NULL, 0, &lister) == 0) TVMFFIFunctionCall((void *)lister.payload, &position, 1, &count);
  for (position.payload = 0; position.payload < count.payload; position.payload++) {
    terrace_any name = {0, 0, 0};
    TVMFFIFunctionCall((void *)lister.payload, &position, 1, &name);
    if (name.kind == TERRACE_SMALL_STRING) visit(state, (terrace_bytes){(const char *)&name.payload, name.padding});
    if (name.kind == TERRACE_STRING) visit(state, *terrace_ffi_texts((void *)name.payload));
    terrace_ffi_release(&name);
  }
  terrace_ffi_release(&lister);
  TVMFFIObjectDecRef(maker);
}

/* Python takes tensors only as objects. They are on the heap, since a traceback may keep one. */
static int32_t terrace_ffi_wrap(terrace_any *argument) {
  const terrace_tensor *tensor = (const terrace_tensor *)argument->payload;
  size_t bytes = (size_t)tensor->rank * sizeof(int64_t);
  terrace_managed *managed = malloc(sizeof *managed + bytes);
  if (!managed) return terrace_fail("MemoryError", "out of memory");
  managed->tensor = *tensor;
  managed->tensor.shape = memcpy(managed->shape, tensor->shape, bytes);
  managed->context = NULL;
  managed->deleter = free;
  void *object = NULL;
  if (TVMFFITensorFromDLPack(managed, 0, 0, &object) != 0) {
    free(managed);
    return -1;
  }
  *argument = (terrace_any){TERRACE_TENSOR_OBJECT, 0, (intptr_t)object};
  return 0;
}

/* Records the callee's failure, and leaves its own error raised, so that Python gets its exception back. */
static int32_t terrace_ffi_fail(const char *prefix) {
  void *error = NULL;
  TVMFFIErrorMoveFromRaised(&error);
  if (!error) return terrace_fail("RuntimeError", "%sit gave no reason", prefix);
  const terrace_bytes *kind = terrace_ffi_texts(error), *message = kind + 1;
  char reason[sizeof terrace_thread_error.message];
  snprintf(reason, sizeof reason, "%.*s: %.*s", (int)kind->size, kind->data, (int)message->size, message->data);
  terrace_fail("RuntimeError", "%s%s", prefix, reason);
  TVMFFIErrorSetRaised(error);
  TVMFFIObjectDecRef(error);
  return -1;
}

/* Returns a status, with tvm-ffi's error raised on failure. Of an object returned, only its kind is left. */
static int32_t terrace_ffi_call(void *function, const terrace_any *arguments, int32_t count, terrace_any *result) {
  terrace_any wrapped[count + 1];
  int32_t status = 0, ready = 0;
  for (; ready < count && status == 0; ready++) {
    wrapped[ready] = arguments[ready];
    if (wrapped[ready].kind == TERRACE_TENSOR) status = terrace_ffi_wrap(&wrapped[ready]);
  }
  if (status == 0) status = TVMFFIFunctionCall(function, count ? wrapped : NULL, count, result);
  while (ready > 0) terrace_ffi_release(&wrapped[--ready]);
  if (status == 0) terrace_ffi_release(result);
  return status;
}

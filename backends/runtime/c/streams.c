/* ---- A caller's stream ----
   A call with an argument on a CUDA device queues all its work on the caller's stream, and does not wait
   for it. Its memory comes and goes in that stream's order too, so a CUDA graph can capture the call. */

#define TERRACE_STREAM_FUNCTIONS(F)                                                                        \
  F(int, cuMemPoolCreate, void **, const void *)                                                           \
  F(int, cuMemPoolSetAttribute, void *, int, void *)                                                       \
  F(int, cuMemAllocFromPoolAsync, void **, size_t, void *, void *)                                         \
  F(int, cuMemFreeAsync, void *, void *)                                                                   \
  F(int, cuMemcpyAsync, void *, const void *, size_t, void *)                                              \
  F(int, cuStreamIsCapturing, void *, int *)

enum { TERRACE_DL_CUDA = 2, TERRACE_DEVICE_ALIGNMENT = 16 };

static struct { TERRACE_STREAM_FUNCTIONS(TERRACE_POINTER) } terrace_streams;
static void *terrace_stream_pool;

/* tvm-ffi sets this to PyTorch's current stream for the length of a call. */
__attribute__((weak)) void *TVMFFIEnvGetStream(int32_t device_type, int32_t device_id);

static int terrace_is_lent(const terrace_buffer *buffer) {
  for (const terrace_loan *loan = terrace_loans; loan && buffer->has_twin; loan = loan->earlier)
    if (loan->data == buffer->twin) return 1;
  return 0;
}

/* The pool is our own, so that it can keep what it has when the device goes idle. */
static int32_t terrace_open_streams(const terrace_device *device) {
  if (terrace_stream_pool) return 0;
  if (terrace_bind(terrace_cu_library, "the CUDA driver", TERRACE_STREAM_FUNCTIONS(TERRACE_NAME), &terrace_streams) != 0)
    return -1;
  enum { PINNED = 1, ON_DEVICE = 1, RELEASE_THRESHOLD = 4 };
  struct {
    int kind, handles, location, device;
    uint64_t reserved[9];
  } properties = {.kind = PINNED, .location = ON_DEVICE, .device = (int)(intptr_t)device->handle};
  uint64_t kept = (uint64_t)device->memory_bytes / 4;
  int status = terrace_streams.cuMemPoolCreate(&terrace_stream_pool, &properties);
  if (status == 0) status = terrace_streams.cuMemPoolSetAttribute(terrace_stream_pool, RELEASE_THRESHOLD, &kept);
  return status ? terrace_fail("RuntimeError", "cannot make a memory pool on %s: %s", device->name, terrace_cu_explain(status)) : 0;
}

/* Kernels need alignment, so a lent twin that lacks it is copied like one on the host. */
static int terrace_provide_on_stream(terrace_buffer *buffer) {
  int borrows = terrace_is_lent(buffer) && (uintptr_t)buffer->twin % TERRACE_DEVICE_ALIGNMENT == 0;
  buffer->source = borrows ? TERRACE_BORROWED : TERRACE_ON_STREAM;
  if (borrows) return buffer->memory = (void *)buffer->twin, 0;
  return terrace_streams.cuMemAllocFromPoolAsync(&buffer->memory, (size_t)buffer->bytes, terrace_stream_pool, terrace_cu_stream());
}

/* Whether the host must wait for a copy, since it may go on to touch its side of it. */
static int terrace_must_wait(const terrace_buffer *buffer) { return !buffer->is_constant && !terrace_is_lent(buffer); }

static int terrace_is_capturing(void) {
  int state = 0;
  return terrace_streams.cuStreamIsCapturing(terrace_cu_stream(), &state) == 0 && state != 0;
}

static int terrace_copy_on_stream(const terrace_buffer *buffer, const void *from_host, void *to_host) {
  if (buffer->source == TERRACE_BORROWED) return 0;
  int status = terrace_streams.cuMemcpyAsync(to_host ? to_host : buffer->memory, to_host ? buffer->memory : from_host,
                                             (size_t)buffer->bytes, terrace_cu_stream());
  return status == 0 && terrace_must_wait(buffer) ? terrace_cu.cuStreamSynchronize(terrace_cu_stream()) : status;
}

/* ---- Devices ----
   Each API has one device, with one queue that does everything in order, and one lock. Nothing is
   released when the process exits, since the driver may be gone by then. */
#include <ctype.h>
#include <time.h>

enum { TERRACE_SPARE_BLOCKS = 64 };

typedef struct {
  void *memory;
  int64_t capacity;
} terrace_spare;

typedef struct {
  const terrace_driver *driver;
  pthread_mutex_t lock;
  int count;
  terrace_device devices[TERRACE_MAX_DEVICES];
  const terrace_device *device; /* the open one */
  int spares;
  int64_t spare_bytes;
  terrace_spare spare[TERRACE_SPARE_BLOCKS]; /* oldest first */
} terrace_session;

static terrace_session terrace_sessions[] = {{.driver = &terrace_opencl, .lock = PTHREAD_MUTEX_INITIALIZER},
                                             {.driver = &terrace_cuda, .lock = PTHREAD_MUTEX_INITIALIZER}};

/* What a thread has asked of devices. */
typedef struct {
  int64_t launches, temporaries, uploads, downloads;
  double kernel_seconds, copy_seconds;
} terrace_activity;

static _Thread_local terrace_activity *terrace_watched;

/* Adds this thread's work to `activity` until it is called with null. Each launch then waits for its kernel. */
TERRACE_INTERNAL void terrace_watch_device(terrace_activity *activity) { terrace_watched = activity; }

static double terrace_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Returns 0 for a status of 0, and otherwise records the failure of an action on the open device. */
static int32_t terrace_check(const terrace_session *session, int status, const char *action) {
  if (status == 0) return 0;
  const terrace_driver *driver = session->driver;
  int is_full = driver->is_out_of_memory(status);
  return terrace_fail(is_full ? "MemoryError" : "RuntimeError", "%s on %s: %s%s (%d)", action, session->device->name,
                      is_full ? "out of memory, " : "", driver->explain(status), (int64_t)status);
}

/* ---- Choosing a device ---- */

static int terrace_mentions(const char *name, const char *part) {
  for (;; name++) {
    size_t at = 0;
    while (part[at] && tolower((unsigned char)name[at]) == tolower((unsigned char)part[at])) at++;
    if (!part[at]) return 1;
    if (!*name) return 0;
  }
}

/* `choice` is a position in the list or a part of a name. Without one, the first GPU is preferred. */
static const terrace_device *terrace_pick(const terrace_session *session, const char *choice) {
  int is_number = choice && strspn(choice, "0123456789") == strlen(choice);
  for (int i = 0; i < session->count; i++) {
    const terrace_device *device = &session->devices[i];
    if (!choice ? device->is_gpu : is_number ? strtol(choice, NULL, 10) == i : terrace_mentions(device->name, choice))
      return device;
  }
  if (!choice) return session->devices;
  char names[512] = "";
  for (int i = 0; i < session->count; i++)
    snprintf(names + strlen(names), sizeof names - strlen(names), "%s%d (%s)", i ? ", " : "", i, session->devices[i].name);
  terrace_fail("ValueError", "there is no %s device '%s': expected %s", session->driver->name, choice, names);
  return NULL;
}

static int32_t terrace_find_devices(terrace_session *session) {
  return session->count > 0 ? 0 : session->driver->list(session->devices, &session->count);
}

static int32_t terrace_open_session(terrace_session *session, const char *choice) {
  if (session->device && !choice) return 0;
  if (terrace_find_devices(session) != 0) return -1;
  const terrace_device *device = terrace_pick(session, choice ? choice : terrace_setting("TERRACE_DEVICE"));
  if (!device || device == session->device) return device ? 0 : -1;
  if (session->device)
    return terrace_fail("ValueError", "cannot use %s: this process already uses %s", device->name, session->device->name);
  session->device = device;
  int32_t status = terrace_check(session, session->driver->open(device), "cannot start");
  if (status != 0) session->device = NULL;
  return status;
}

/* The devices of an API, which stay as they are, or null with a failure recorded. */
TERRACE_INTERNAL const terrace_device *terrace_list_devices(int api, int *count) {
  terrace_session *session = &terrace_sessions[api];
  pthread_mutex_lock(&session->lock);
  int32_t status = terrace_find_devices(session);
  *count = session->count;
  pthread_mutex_unlock(&session->lock);
  return status == 0 ? session->devices : NULL;
}

/* The device that runs all programs of this API from now on, or null with a failure recorded. */
TERRACE_INTERNAL const terrace_device *terrace_open_device(int api, const char *choice) {
  terrace_session *session = &terrace_sessions[api];
  pthread_mutex_lock(&session->lock);
  const terrace_device *device = terrace_open_session(session, choice) == 0 ? session->device : NULL;
  pthread_mutex_unlock(&session->lock);
  return device;
}

/* The program's session, locked and ready for calls of its driver, or null with a failure recorded. */
static terrace_session *terrace_enter(const terrace_program *program) {
  terrace_session *session = &terrace_sessions[program->api];
  pthread_mutex_lock(&session->lock);
  if (terrace_open_session(session, NULL) == 0 && terrace_check(session, session->driver->enter(), "cannot work") == 0)
    return session;
  pthread_mutex_unlock(&session->lock);
  return NULL;
}

static int32_t terrace_leave(terrace_session *session, int32_t status) {
  session->driver->leave();
  pthread_mutex_unlock(&session->lock);
  return status;
}

/* ---- Loans ---- */

/* Does nothing for a tensor on the host. The first one on a device chooses that device for the process. */
TERRACE_INTERNAL int32_t terrace_lend(terrace_loan *loan, int32_t device_type, int32_t device_id) {
  if (device_type != TERRACE_DL_CUDA) return 0;
  terrace_session *session = &terrace_sessions[TERRACE_CUDA];
  pthread_mutex_lock(&session->lock);
  int32_t status = 0;
  if (!terrace_stream_pool || session->device - session->devices != device_id) {
    char choice[16];
    snprintf(choice, sizeof choice, "%d", device_id);
    status = terrace_open_session(session, choice) != 0 ? -1 : terrace_open_streams(session->device);
  }
  pthread_mutex_unlock(&session->lock);
  if (status != 0) return -1;
  loan->stream = TVMFFIEnvGetStream ? TVMFFIEnvGetStream(device_type, device_id) : NULL;
  loan->is_open = 1, loan->earlier = terrace_loans, terrace_loans = loan;
  return 0;
}

TERRACE_INTERNAL void terrace_end_loan(terrace_loan *loan) {
  if (loan->is_open) terrace_loans = loan->earlier;
}

static int terrace_is_on_stream(const terrace_buffer *buffer) {
  return terrace_loans && buffer->program->api == TERRACE_CUDA;
}

/* ---- Memory on the device ----
   A released block waits for reuse. The queue's order keeps its next user behind its last. */

static void *terrace_take_spare(terrace_session *session, int position) {
  terrace_spare taken = session->spare[position];
  session->spares--;
  session->spare_bytes -= taken.capacity;
  for (int i = position; i < session->spares; i++) session->spare[i] = session->spare[i + 1];
  return taken.memory;
}

static int terrace_provide_from_pool(terrace_session *session, terrace_buffer *buffer) {
  int best = -1;
  for (int i = 0; i < session->spares; i++) {
    int64_t capacity = session->spare[i].capacity;
    if (capacity >= buffer->bytes && capacity / 2 <= buffer->bytes && (best < 0 || capacity <= buffer->capacity))
      best = i, buffer->capacity = capacity;
  }
  if (best >= 0) {
    buffer->memory = terrace_take_spare(session, best);
    return 0;
  }
  const terrace_driver *driver = session->driver;
  buffer->capacity = buffer->bytes;
  int status = driver->allocate((size_t)buffer->bytes, &buffer->memory);
  if (status != 0 && session->spares > 0) {
    while (session->spares > 0) driver->release(terrace_take_spare(session, 0));
    status = driver->allocate((size_t)buffer->bytes, &buffer->memory);
  }
  return status;
}

static int32_t terrace_provide(terrace_session *session, terrace_buffer *buffer) {
  if (buffer->memory || buffer->bytes == 0) return 0;
  if (terrace_watched) terrace_watched->temporaries += !buffer->has_twin;
  int status = terrace_is_on_stream(buffer) ? terrace_provide_on_stream(buffer) : terrace_provide_from_pool(session, buffer);
  if (status == 0) return 0;
  char action[64];
  snprintf(action, sizeof action, "cannot allocate %" PRId64 " bytes", buffer->bytes);
  buffer->memory = NULL;
  return terrace_check(session, status, action);
}

/* It neither fails nor records a failure, since it also runs while a call is failing. */
TERRACE_INTERNAL void terrace_release(terrace_buffer *buffer) {
  if (!buffer->memory || buffer->source == TERRACE_BORROWED) return;
  terrace_session *session = &terrace_sessions[buffer->program->api];
  const terrace_driver *driver = session->driver;
  pthread_mutex_lock(&session->lock);
  if (buffer->source == TERRACE_POOLED) {
    session->spare[session->spares++] = (terrace_spare){buffer->memory, buffer->capacity};
    session->spare_bytes += buffer->capacity;
  } else if (driver->enter() == 0) {
    terrace_streams.cuMemFreeAsync(buffer->memory, terrace_cu_stream());
    driver->leave();
  }
  while (session->spares == TERRACE_SPARE_BLOCKS || session->spare_bytes > session->device->memory_bytes / 4) {
    void *memory = terrace_take_spare(session, 0);
    if (driver->enter() != 0) continue;
    driver->release(memory);
    driver->leave();
  }
  pthread_mutex_unlock(&session->lock);
  buffer->memory = NULL;
}

static int32_t terrace_copy(terrace_buffer *buffer, const void *from_host, void *to_host) {
  buffer->state = TERRACE_IN_STEP;
  if (buffer->bytes == 0) return 0;
  terrace_session *session = terrace_enter(buffer->program);
  if (!session) return -1;
  int is_on_stream = terrace_is_on_stream(buffer);
  if (is_on_stream && terrace_must_wait(buffer) && terrace_is_capturing())
    return terrace_leave(session, terrace_fail("RuntimeError", "a CUDA graph cannot capture this call: it has a tensor "
                                                               "on the CPU, code that runs on the host, or a check "
                                                               "in a kernel"));
  if (terrace_provide(session, buffer) != 0) return terrace_leave(session, -1);
  double start = terrace_watched ? terrace_now() : 0;
  int status = is_on_stream ? terrace_copy_on_stream(buffer, from_host, to_host)
               : to_host    ? session->driver->download(buffer->memory, to_host, (size_t)buffer->bytes)
                            : session->driver->upload(buffer->memory, from_host, (size_t)buffer->bytes);
  if (terrace_watched) {
    terrace_watched->copy_seconds += terrace_now() - start;
    ++*(to_host ? &terrace_watched->downloads : &terrace_watched->uploads);
  }
  const char *action = to_host ? "a kernel or the copy of its result failed" : "cannot copy a buffer";
  return terrace_leave(session, terrace_check(session, status, action));
}

TERRACE_INTERNAL int32_t terrace_upload(terrace_buffer *buffer, const void *host) {
  return buffer->state == TERRACE_HOST_NEWER ? terrace_copy(buffer, host, NULL) : 0;
}

TERRACE_INTERNAL int32_t terrace_download(terrace_buffer *buffer, void *host) {
  return buffer->state == TERRACE_DEVICE_NEWER ? terrace_copy(buffer, NULL, host) : 0;
}

/* ---- Programs ---- */

static void terrace_drop_variant(terrace_session *session, terrace_program *program, int variant) {
  for (terrace_kernel *kernel = program->kernels; kernel < program->kernels + program->count; kernel++) {
    if (kernel->built[variant]) session->driver->drop_kernel(kernel->built[variant]);
    kernel->built[variant] = NULL;
  }
  if (program->built[variant]) session->driver->drop_module(program->built[variant]);
  program->built[variant] = NULL;
}

static int32_t terrace_build_variant(terrace_session *session, terrace_program *program, int variant) {
  if (program->built[variant]) return 0;
  if (program->f64_place && !session->device->has_f64)
    return terrace_fail("TypeError", "%s: cannot compute in f64 on %s, which lacks it", program->f64_place,
                        session->device->name);
  void *module = NULL;
  if (session->driver->build(session->device, program, variant, &module) != 0) return -1;
  program->built[variant] = module;
  for (terrace_kernel *kernel = program->kernels; kernel < program->kernels + program->count; kernel++) {
    int status = session->driver->find(module, kernel, &kernel->built[variant]);
    if (status == 0) continue;
    kernel->built[variant] = NULL;
    terrace_drop_variant(session, program, variant);
    return terrace_check(session, status, "cannot prepare a kernel");
  }
  return 0;
}

/* Builds what the first launch would. */
TERRACE_INTERNAL int32_t terrace_build_program(terrace_program *program) {
  terrace_session *session = terrace_enter(program);
  return session ? terrace_leave(session, terrace_build_variant(session, program, TERRACE_NARROW)) : -1;
}

/* For a host that is about to unload the code that holds the program. */
TERRACE_INTERNAL void terrace_drop_program(terrace_program *program) {
  terrace_session *session = program->built[0] || program->built[1] ? terrace_enter(program) : NULL;
  if (!session) return;
  terrace_drop_variant(session, program, TERRACE_NARROW);
  terrace_drop_variant(session, program, TERRACE_WIDE);
  terrace_leave(session, 0);
}

/* Queues a kernel, unless its grid is empty. The printer allows no more than TERRACE_MAX_OPERANDS. */
TERRACE_INTERNAL int32_t terrace_dispatch(terrace_program *program, int which, int variant, const int64_t blocks[3],
                                          int count, const terrace_operand *operands) {
  if (blocks[0] < 1 || blocks[1] < 1 || blocks[2] < 1) return 0;
  terrace_session *session = terrace_enter(program);
  if (!session) return -1;
  if (terrace_build_variant(session, program, variant) != 0) return terrace_leave(session, -1);
  const terrace_kernel *kernel = &program->kernels[which];
  terrace_launch launch;
  launch.kernel = kernel->built[variant], launch.blocks = blocks, launch.threads = kernel->threads, launch.count = count;
  launch.shared_bytes = kernel->shared_bytes;
  _Alignas(64) char maps[count + 1][128];
  for (int i = 0; i < count; i++) {
    int kind = operands[i].kind;
    launch.values[i] = operands[i].address;
    /* Hosts are little-endian, so a narrow index is the start of a wide one. */
    launch.sizes[i] = kind > 0 ? (size_t)kind : kind == TERRACE_INDEX && variant == TERRACE_NARROW ? 4 : 8;
    /* A box comes after its buffer. */
    if (kind == TERRACE_BOX && terrace_cu_describe_box(operands[i].address, launch.values[i] = maps[i]) != 0)
      return terrace_leave(session, -1);
    if (kind != TERRACE_READ && kind != TERRACE_WRITTEN) continue;
    terrace_buffer *buffer = operands[i].address;
    if (terrace_provide(session, buffer) != 0) return terrace_leave(session, -1);
    if (kind == TERRACE_WRITTEN) buffer->state = TERRACE_DEVICE_NEWER;
    launch.values[i] = &buffer->memory;
  }
  double seconds = 0;
  int status = session->driver->launch(&launch, terrace_watched ? &seconds : NULL);
  if (terrace_watched) terrace_watched->launches++, terrace_watched->kernel_seconds += seconds;
  if (status == 0) return terrace_leave(session, 0);
  char action[640];
  snprintf(action, sizeof action, "%s: cannot run %" PRId64 " x %" PRId64 " x %" PRId64 " blocks of %" PRId64 " threads",
           kernel->place, blocks[0], blocks[1], blocks[2], kernel->threads[0] * kernel->threads[1] * kernel->threads[2]);
  return terrace_leave(session, terrace_check(session, status, action));
}

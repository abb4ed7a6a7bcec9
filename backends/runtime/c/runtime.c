/* Terrace's runtime: errors, heap temporaries and parallel loops. Every function is thread-safe. */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Weak, so that several objects which each carry the runtime can be linked together. Each library keeps
   its own copy of what is internal, while those linked into one program use one copy of what is shared. */
#define TERRACE_INTERNAL __attribute__((weak, visibility("hidden")))
#define TERRACE_SHARED __attribute__((weak))

/* ---- Errors ---- */

/* Null unless the process has loaded tvm-ffi. */
__attribute__((weak)) void TVMFFIErrorSetRaisedFromCStr(const char *kind, const char *message);

typedef struct {
  const char *kind;
  char message[1024];
} terrace_error;

TERRACE_SHARED _Thread_local terrace_error terrace_thread_error;

/* The message of the calling thread's latest failure. */
TERRACE_SHARED const char *terrace_last_error(void) { return terrace_thread_error.message; }

static int32_t terrace_raise(const terrace_error *error) {
  terrace_thread_error = *error;
  if (TVMFFIErrorSetRaisedFromCStr) TVMFFIErrorSetRaisedFromCStr(error->kind, error->message);
  return -1;
}

/* `packed` is a DLDataType read as a little-endian word: code, bits, lanes. */
static void terrace_spell_dtype(char *text, size_t room, int64_t packed) {
  static const char *const codes[] = {"int", "uint", "float", "handle", "bfloat", "complex"};
  unsigned code = packed & 0xff, bits = (packed >> 8) & 0xff, lanes = (packed >> 16) & 0xffff;
  if (code == 6 && lanes == 1) snprintf(text, room, "bool");
  else if (code > 5) snprintf(text, room, "DLPack type code %u", code);
  else if (lanes == 1) snprintf(text, room, "%s%u", codes[code], bits);
  else snprintf(text, room, "%s%ux%u", codes[code], bits, lanes);
}

static void terrace_spell_kind(char *text, size_t room, int64_t type_index) {
  static const char *const plain[] = {"None", "an integer", "a bool", "a float"};
  if (type_index >= 0 && type_index < 4) snprintf(text, room, "%s", plain[type_index]);
  else if (type_index == 7 || type_index == 70) snprintf(text, room, "a tensor");
  else snprintf(text, room, "a value of type index %" PRId64, type_index);
}

/* Records a failure and returns -1. `kind` names a Python exception and must be a literal. Each
   directive takes one int64_t: %d a number, %t a DLPack element type, %k an argument's type index.
   The exception is %s, which takes a string. */
TERRACE_INTERNAL int32_t terrace_fail(const char *kind, const char *format, ...) {
  terrace_error error = {kind, {0}};
  size_t length = 0;
  va_list values;
  va_start(values, format);
  for (const char *at = format; *at && length + 1 < sizeof error.message; at++) {
    char *text = error.message + length;
    size_t room = sizeof error.message - length;
    char directive = at[0] == '%' && at[1] ? *++at : 0;
    if (directive == 'd') snprintf(text, room, "%" PRId64, va_arg(values, int64_t));
    else if (directive == 's') snprintf(text, room, "%s", va_arg(values, const char *));
    else if (directive == 't') terrace_spell_dtype(text, room, va_arg(values, int64_t));
    else if (directive == 'k') terrace_spell_kind(text, room, va_arg(values, int64_t));
    else *text = *at;
    length += strlen(text);
  }
  va_end(values);
  return terrace_raise(&error);
}

/* A failure in an OpenMP loop, on its way to the thread that started the loop. */
typedef struct {
  int64_t iteration;
  terrace_error error;
} terrace_kept;

static terrace_kept terrace_no_room = {INT64_MIN, {"MemoryError", "out of memory"}};

/* Keeps this thread's latest failure in `*kept`, which starts as null, unless that holds an earlier
   iteration's. So the report does not depend on timing. */
TERRACE_INTERNAL void terrace_keep_failure(void **kept, int64_t iteration) {
  static atomic_int locked;
  while (atomic_exchange_explicit(&locked, 1, memory_order_acquire)) {}
  terrace_kept *earliest = *kept;
  if (!earliest || iteration < earliest->iteration) {
    if (!earliest) earliest = malloc(sizeof *earliest);
    if (earliest) *earliest = (terrace_kept){iteration, terrace_thread_error};
    *kept = earliest ? earliest : &terrace_no_room;
  }
  atomic_store_explicit(&locked, 0, memory_order_release);
}

/* Raises a kept failure on this thread, releases it, and returns -1. */
TERRACE_INTERNAL int32_t terrace_raise_kept(void *kept) {
  terrace_raise(&((terrace_kept *)kept)->error);
  if (kept != &terrace_no_room) free(kept);
  return -1;
}

/* ---- Heap temporaries ----
   malloc hands large blocks back to the system, so each call would fault their pages in afresh. Freed
   blocks wait in pools instead. A thread keeps to one pool, and so gets back memory that its core has
   cached; the lock is contended only when there are more threads than pools. */

enum { TERRACE_ALIGNMENT = 64, TERRACE_POOLS = 128, TERRACE_POOL_BLOCKS = 32 };
#define TERRACE_POOL_BYTES ((size_t)256 << 20)
#define TERRACE_HUGE_PAGE ((size_t)2 << 20)

/* A block starts with its size, in a header as long as the alignment. */
typedef struct {
  size_t size;
} terrace_block;

typedef struct {
  _Alignas(TERRACE_ALIGNMENT) atomic_int locked;
  int count;
  size_t bytes;
  terrace_block *blocks[TERRACE_POOL_BLOCKS]; /* oldest first */
} terrace_pool;

static terrace_pool terrace_pools[TERRACE_POOLS];

static terrace_pool *terrace_lock_pool(terrace_pool *pool) {
  while (atomic_exchange_explicit(&pool->locked, 1, memory_order_acquire)) {}
  return pool;
}

static void terrace_unlock_pool(terrace_pool *pool) {
  atomic_store_explicit(&pool->locked, 0, memory_order_release);
}

static terrace_pool *terrace_own_pool(void) {
  static atomic_uint threads_seen;
  static _Thread_local terrace_pool *pool;
  if (!pool) pool = &terrace_pools[atomic_fetch_add(&threads_seen, 1) % TERRACE_POOLS];
  return pool;
}

static terrace_block *terrace_take_block(terrace_pool *pool, int position) {
  terrace_block *block = pool->blocks[position];
  pool->count--;
  pool->bytes -= block->size;
  for (int i = position; i < pool->count; i++) pool->blocks[i] = pool->blocks[i + 1];
  return block;
}

/* The newest waiting block that holds `size` bytes without wasting more than half of itself. */
static terrace_block *terrace_reuse_block(size_t size) {
  terrace_pool *pool = terrace_lock_pool(terrace_own_pool());
  terrace_block *block = NULL;
  for (int i = pool->count - 1; i >= 0 && !block; i--) {
    size_t capacity = pool->blocks[i]->size;
    if (capacity >= size && capacity / 2 <= size) block = terrace_take_block(pool, i);
  }
  terrace_unlock_pool(pool);
  return block;
}

static terrace_block *terrace_new_block(size_t size) {
  size_t alignment = size >= TERRACE_HUGE_PAGE ? TERRACE_HUGE_PAGE : TERRACE_ALIGNMENT;
  size = (size + alignment - 1) / alignment * alignment;
  terrace_block *block = aligned_alloc(alignment, size);
  if (!block) return NULL;
#ifdef MADV_HUGEPAGE
  if (alignment == TERRACE_HUGE_PAGE) madvise(block, size, MADV_HUGEPAGE);
#endif
  block->size = size;
  return block;
}

/* Uninitialised memory aligned to 64 bytes, or null with a failure recorded. */
TERRACE_INTERNAL void *terrace_alloc(int64_t bytes) {
  terrace_block *block = NULL;
  if (bytes >= 0) {
    size_t size = (size_t)bytes + TERRACE_ALIGNMENT;
    block = terrace_reuse_block(size);
    if (!block) block = terrace_new_block(size);
  }
  if (block) return (char *)block + TERRACE_ALIGNMENT;
  terrace_fail("MemoryError", "out of memory: a temporary needs %d bytes, past the limit of what this process can have", bytes);
  return NULL;
}

/* Releases the result of terrace_alloc, from any thread. Null is ignored. */
TERRACE_INTERNAL void terrace_free(void *data) {
  if (!data) return;
  terrace_block *block = (terrace_block *)((char *)data - TERRACE_ALIGNMENT);
  if (block->size > TERRACE_POOL_BYTES) {
    free(block);
    return;
  }
  terrace_pool *pool = terrace_lock_pool(terrace_own_pool());
  while (pool->count == TERRACE_POOL_BLOCKS || pool->bytes + block->size > TERRACE_POOL_BYTES)
    free(terrace_take_block(pool, 0));
  pool->blocks[pool->count++] = block;
  pool->bytes += block->size;
  terrace_unlock_pool(pool);
}

__attribute__((destructor)) static void terrace_empty_pools(void) {
  for (terrace_pool *pool = terrace_pools; pool < terrace_pools + TERRACE_POOLS; pool++) {
    /* A pool that is locked at exit belongs to a thread that may never run again. */
    if (atomic_exchange_explicit(&pool->locked, 1, memory_order_acquire)) continue;
    while (pool->count > 0) free(terrace_take_block(pool, pool->count - 1));
    terrace_unlock_pool(pool);
  }
}

/* ---- Parallel loops ----
   These are libgomp's entry points, which LLVM's OpenMP runtime also provides. Calling them by name
   means that a build without -fopenmp fails to link rather than quietly running on one thread. */

void GOMP_parallel(void (*run)(void *), void *data, unsigned threads, unsigned flags);
int omp_get_max_threads(void);
int omp_in_parallel(void);
int omp_get_num_threads(void);

/* Runs the iterations begin..end and returns a status. */
typedef int32_t (*terrace_loop_body)(int64_t begin, int64_t end, void *captures);

/* Few enough that claiming one costs nothing, and enough to even out ragged tiles and busy cores. */
#define TERRACE_CHUNKS_PER_THREAD 16

typedef struct {
  terrace_loop_body body;
  void *captures;
  int64_t begin;
  uint64_t count;
  _Atomic uint64_t next_chunk;
  atomic_int locked;
  uint64_t failed_chunk; /* the lowest, so that the report does not depend on timing */
  terrace_error error;
} terrace_loop;

static void terrace_run_chunks(void *data) {
  terrace_loop *loop = data;
  uint64_t size = (loop->count - 1) / ((uint64_t)omp_get_num_threads() * TERRACE_CHUNKS_PER_THREAD) + 1;
  uint64_t chunks = (loop->count - 1) / size + 1, chunk;
  do {
    chunk = atomic_fetch_add_explicit(&loop->next_chunk, 1, memory_order_relaxed);
    if (chunk >= chunks) return;
  } while (loop->body((int64_t)((uint64_t)loop->begin + chunk * size),
                      (int64_t)((uint64_t)loop->begin + (chunk + 1 < chunks ? (chunk + 1) * size : loop->count)),
                      loop->captures) == 0);
  while (atomic_exchange_explicit(&loop->locked, 1, memory_order_acquire)) {}
  if (chunk < loop->failed_chunk) {
    loop->failed_chunk = chunk;
    loop->error = terrace_thread_error;
  }
  atomic_store_explicit(&loop->locked, 0, memory_order_release);
}

/* Threads claim chunks of begin..end in order. A failure is raised again on the caller. */
TERRACE_INTERNAL int32_t terrace_parallel_for(int64_t begin, int64_t end, terrace_loop_body body,
                                              void *captures) {
  if (end <= begin) return 0;
  uint64_t count = (uint64_t)end - (uint64_t)begin;
  if (count == 1 || omp_get_max_threads() == 1 || omp_in_parallel())
    return body(begin, end, captures);
  terrace_loop loop = {body, captures, begin, count, 0, 0, UINT64_MAX, {NULL, {0}}};
  /* Always the whole team: libgomp stops and restarts threads whenever its size changes. */
  GOMP_parallel(terrace_run_chunks, &loop, 0, 0);
  return loop.failed_chunk == UINT64_MAX ? 0 : terrace_raise(&loop.error);
}

#ifndef TERRACE_DEVICE_H
#define TERRACE_DEVICE_H
#include <stdint.h>

enum { TERRACE_OPENCL, TERRACE_CUDA };

/* A program has two variants. The wide one is built only if a call needs indices of 64 bits. */
enum { TERRACE_WIDE, TERRACE_NARROW };

typedef struct {
  const char *name, *place;
  int64_t threads[3];
  void *built[2];
} terrace_kernel;

typedef struct {
  int api;
  const char *f64_place; /* where a kernel first uses f64, or null */
  int count;
  terrace_kernel *kernels;
  const char *sources[2];
  void *built[2];
} terrace_program;

/* A buffer on the device. It takes memory when it is first needed there. */
typedef struct {
  terrace_program *program;
  int64_t bytes;
  int is_temporary;
  enum { TERRACE_IN_STEP, TERRACE_HOST_NEWER, TERRACE_DEVICE_NEWER } state;
  void *memory;
  int64_t capacity;
} terrace_buffer;

/* A kernel's argument: a terrace_buffer, an int64_t index, or a scalar whose kind is its size. */
enum { TERRACE_READ = -1, TERRACE_WRITTEN = -2, TERRACE_INDEX = -3 };
typedef struct {
  int kind;
  void *address;
} terrace_operand;

int32_t terrace_upload(terrace_buffer *buffer, const void *host);
int32_t terrace_download(terrace_buffer *buffer, void *host);
void terrace_release(terrace_buffer *buffer);
int32_t terrace_dispatch(terrace_program *program, int kernel, int variant, const int64_t blocks[3], int count,
                         const terrace_operand *operands);
#endif

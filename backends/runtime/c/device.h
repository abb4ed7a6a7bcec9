#ifndef TERRACE_DEVICE_H
#define TERRACE_DEVICE_H
#include <stdint.h>

enum { TERRACE_OPENCL, TERRACE_CUDA };

/* A program has two variants. The wide one is built only if a call needs indices of 64 bits. */
enum { TERRACE_WIDE, TERRACE_NARROW };

typedef struct {
  const char *name, *place;
  int64_t threads[3];
  int64_t shared_bytes; /* beyond what it declares */
  void *built[2];
} terrace_kernel;

typedef struct {
  int api;
  int capability, is_exact; /* the least of NVIDIA's chips that runs it, and whether it is the only one */
  const char *f64_place; /* where a kernel first uses f64, or null */
  int count;
  terrace_kernel *kernels;
  const char *sources[2];
  void *built[2];
} terrace_program;

/* An argument that is on a CUDA device, for as long as its call lasts. */
typedef struct terrace_loan {
  const void *data;
  void *stream;
  int is_open;
  struct terrace_loan *earlier;
} terrace_loan;

/* A buffer on the device. It takes memory when it is first needed there, or borrows that of a lent twin. */
typedef struct {
  terrace_program *program;
  int64_t bytes;
  int has_twin, is_constant;
  const void *twin;
  enum { TERRACE_IN_STEP, TERRACE_HOST_NEWER, TERRACE_DEVICE_NEWER } state;
  void *memory;
  int64_t capacity;
  enum { TERRACE_POOLED, TERRACE_ON_STREAM, TERRACE_BORROWED } source;
} terrace_buffer;

/* A buffer as an array, and the box of it that the copy engine takes. A row of the box is one swizzle wide. */
typedef struct {
  terrace_buffer *buffer;
  int element_bytes, rank;
  int64_t extents[5], sides[5];
} terrace_box;

/* A kernel's argument: a terrace_buffer, a terrace_box, an int64_t index, or a scalar whose kind is its size. */
enum { TERRACE_READ = -1, TERRACE_WRITTEN = -2, TERRACE_INDEX = -3, TERRACE_BOX = -4 };
typedef struct {
  int kind;
  void *address;
} terrace_operand;

int32_t terrace_lend(terrace_loan *loan, int32_t device_type, int32_t device_id);
void terrace_end_loan(terrace_loan *loan);
int32_t terrace_upload(terrace_buffer *buffer, const void *host);
int32_t terrace_download(terrace_buffer *buffer, void *host);
void terrace_release(terrace_buffer *buffer);
int32_t terrace_dispatch(terrace_program *program, int kernel, int variant, const int64_t blocks[3], int count,
                         const terrace_operand *operands);
#endif

#ifndef TERRACE_ABI_H
#define TERRACE_ABI_H
#include <stdint.h>

/* A value in tvm-ffi's calling convention. */
typedef struct {
  int32_t kind;
  uint32_t padding;
  int64_t payload; /* an integer, the bits of a double, or an address */
} terrace_any;

enum {
  TERRACE_NONE = 0,
  TERRACE_INT = 1,
  TERRACE_BOOL = 2,
  TERRACE_FLOAT = 3,
  TERRACE_TENSOR = 7,
  TERRACE_TENSOR_OBJECT = 70
};

/* DLPack's DLTensor. */
typedef struct {
  void *data;
  int32_t device_type, device_id, rank;
  uint8_t code, bits;
  uint16_t lanes;
  const int64_t *shape, *strides;
  uint64_t byte_offset;
} terrace_tensor;

/* A packed function. Its tensors are dense, and have a padding of 1 if it may write them. It returns 0,
   or what terrace_set_error returns. */
typedef int32_t terrace_packed(void *context, const terrace_any *arguments, int32_t count, terrace_any *result);
#endif

/* The whole runtime, as this process links it. */
#include "runtime.c"
#include "abi.h"
#include "cblas.c"
#include "tvm_ffi.c"
#include "packed.c"

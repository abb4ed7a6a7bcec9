/* An OpenCL with two devices, the second a GPU without f64, on which every build fails. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int answer(const void *value, size_t size, size_t room, void *out, size_t *needed) {
  if (needed) *needed = size;
  if (out && size <= room) memcpy(out, value, size);
  return 0;
}

int clGetPlatformIDs(uint32_t room, intptr_t *platforms, uint32_t *count) { return *platforms = *count = 1, 0; }

int clGetDeviceIDs(void *platform, uint64_t type, uint32_t room, intptr_t *devices, uint32_t *count) {
  return devices[0] = 1, devices[1] = *count = 2, 0;
}

int clGetDeviceInfo(intptr_t device, uint32_t question, size_t room, void *out, size_t *needed) {
  const char *name = device == 1 ? "Mock CPU" : "Mali-Mock";
  uint64_t numbers[3] = {question == 0x1000 ? 2 * device : question == 0x1032 ? device == 1 : 64, 64, 64};
  if (question == 0x102b) return answer(name, strlen(name) + 1, room, out, needed);
  return answer(numbers, question == 0x1005 ? 24 : 8, room, out, needed);
}

int clBuildProgram(void) { return -11; }

int clGetProgramBuildInfo(void *program, void *device, uint32_t question, size_t room, void *out, size_t *needed) {
  static const char log[] = "<source>:1:1: error: the mock builds nothing\n";
  return answer(log, sizeof log, room, out, needed);
}

#define SUCCEEDS(name) void *name(void) { return #name; }
SUCCEEDS(clCreateContext) SUCCEEDS(clCreateCommandQueue) SUCCEEDS(clCreateProgramWithSource)
SUCCEEDS(clReleaseContext) SUCCEEDS(clReleaseProgram)

#define UNREACHED(name) void name(void) { __builtin_trap(); }
UNREACHED(clCreateKernel) UNREACHED(clReleaseKernel) UNREACHED(clSetKernelArg) UNREACHED(clCreateBuffer)
UNREACHED(clReleaseMemObject) UNREACHED(clEnqueueWriteBuffer) UNREACHED(clEnqueueReadBuffer)
UNREACHED(clEnqueueNDRangeKernel) UNREACHED(clWaitForEvents) UNREACHED(clGetEventProfilingInfo)
UNREACHED(clReleaseEvent) UNREACHED(clFinish)

// Choosing a device, and each way in which one lets a call down.
// RUN: cc -shared -fPIC %S/Inputs/mock.c -o %t.so
// DEFINE: %{mock} = env TERRACE_OPENCL=%t.so
// DEFINE: %{fails} = sh -c '"$@" 2>&1; echo exit $?' - terrace-run %s --target opencl

// RUN: %{mock} terrace-run --list-devices | FileCheck %s --check-prefix LIST
// LIST:      opencl 0: Mock CPU (not a GPU,
// LIST-NEXT: opencl 1: Mali-Mock (GPU, {{.*}}; 64 threads {{.*}}; no f64)
// LIST-NEXT: cuda

// RUN: %{mock} %{fails} --entry doubles | FileCheck %s --check-prefixes F64,EXIT
// RUN: %{mock} %{fails} --entry doubles --device 0 | FileCheck %s --check-prefixes BUILD,EXIT
// RUN: %{mock} %{fails} --entry doubles --device cpu | FileCheck %s --check-prefixes BUILD,EXIT
// RUN: %{mock} TERRACE_DEVICE=0 %{fails} --entry doubles | FileCheck %s --check-prefixes BUILD,EXIT
// BUILD:      error: cannot build the kernels for Mock CPU: CL_BUILD_PROGRAM_FAILURE (-11)
// BUILD-NEXT: error: the mock builds nothing

// RUN: %{mock} %{fails} --entry doubles --device 2 | FileCheck %s --check-prefixes UNKNOWN,EXIT
// UNKNOWN: error: there is no OpenCL device '2': expected 0 (Mock CPU), 1 (Mali-Mock)

// RUN: env TERRACE_OPENCL=%t.missing %{fails} --entry doubles | FileCheck %s --check-prefixes MISSING,EXIT
// MISSING: error: cannot load $TERRACE_OPENCL: {{.*}}.missing
// RUN: env TERRACE_OPENCL=libm.so.6 %{fails} --entry doubles | FileCheck %s --check-prefixes OTHER,EXIT
// OTHER: error: the OpenCL library lacks the function clGetPlatformIDs
// RUN: mkdir -p %t.none && env OCL_ICD_VENDORS=%t.none %{fails} --entry doubles | FileCheck %s --check-prefixes NONE,EXIT
// NONE: error: OpenCL has no device

// RUN: %{fails} --entry hungry --input 1000000000000000 | FileCheck %s --check-prefixes MEMORY,EXIT
// MEMORY: error: cannot allocate 4000000000000000 bytes on {{.*}}: out of memory

// RUN: not terrace-run %s --target c --device 0 2>&1 | FileCheck %s --check-prefix HOST
// HOST: expected --target opencl or cuda with --device, found c

func.func @doubles(%a: !tir.buffer<[1], f64>) {
  simt.launch "k" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    // F64:      error: cannot compute in f64 on Mali-Mock, which lacks it
    // F64-NEXT: devices.mlir:[[@LINE+1]]
    %x = tir.load %a[0]
    %y = arith.addf %x, %x : f64
    tir.store %y, %a[0]
  }
  return
}

func.func @hungry(%length: index {te.extent = "n"}, %a: !tir.buffer<[1], f32>) {
  %t = tir.alloc : !tir.buffer<[n], f32>
  simt.launch "fill" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %x = tir.load %a[0]
    tir.store %x, %t[n - 1]
    tir.store %x, %t[0]
  }
  simt.launch "use" blocks [%bx : 1, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {
    %x = tir.load %t[n - 1]
    tir.store %x, %a[0]
  }
  return
}

// EXIT-NOT: error
// EXIT: exit 1

#!/usr/bin/env bash
# mock-cuda.sh COMMAND...: runs a command with a mock of CUDA's driver and NVRTC, which runs kernels on the CPU.
set -euo pipefail

inputs=$(cd "$(dirname "$0")" && pwd)/backends/cuda/Inputs
folder=$(dirname "$(command -v terrace-run)")/mock-cuda
mkdir -p "$folder"
(
  flock 9
  [[ $folder/libnvrtc.so -nt $inputs/mock.cpp ]] ||
    c++ -shared -fPIC -DMOCK_THREADS="\"$inputs/threads.h\"" "$inputs/mock.cpp" -o "$folder/libnvrtc.so"
) 9>"$folder/lock"
TERRACE_CUDA=$folder/libnvrtc.so TERRACE_NVRTC=$folder exec "$@"

#!/usr/bin/env bash
# Installs whatever building and testing Terrace needs and this machine lacks. Safe to run again.
set -euo pipefail
cd "$(dirname "$0")/.."

llvm=${LLVM_SYS_221_PREFIX:-/usr/lib/llvm-22}
python_packages=(apache-tvm-ffi==0.1.14.post1 mypy==1.18.2 numpy==2.2.6 nvidia-cuda-nvrtc==13.0.88 ruff==0.14.0)

has() { command -v "$1" >/dev/null; }
links() { has cc && [[ $(cc -print-file-name="$1") == /* ]]; }

# Each Debian package is judged by what it provides, so another way of installing it also counts.
missing=()
need() { local package=$1; shift; "$@" >/dev/null 2>&1 || missing+=("$package"); }
need build-essential has c++
need llvm-22-dev test -e "$llvm/include/llvm-c/Core.h"
need libpolly-22-dev test -e "$llvm/lib/libPolly.a"
need llvm-22-tools test -x "$llvm/bin/FileCheck"
need mlir-22-tools test -x "$llvm/bin/mlir-opt"
need libmlir-22-dev test -e "$llvm/lib/libMLIRCAPIIR.a"
need libclang-22-dev test -e "$llvm/lib/libclang.so"
need clang-22 test -x "$llvm/bin/clang"
need libclang-rt-22-dev test -e "$llvm/lib/clang/22/lib/linux/libclang_rt.asan-$(uname -m).so"
need libomp-22-dev test -e "$llvm/lib/libomp.so"
need libzstd-dev links libzstd.so
need zlib1g-dev links libz.so
need libopenblas-dev links libopenblas.so
need gcc-aarch64-linux-gnu has aarch64-linux-gnu-gcc
need libc6-dev-arm64-cross test -e /usr/aarch64-linux-gnu/include/stdio.h
need qemu-user has qemu-aarch64
need ocl-icd-libopencl1 links libOpenCL.so.1
need pocl-opencl-icd test -e /etc/OpenCL/vendors/pocl.icd
need oclgrind has oclgrind
need python3-venv python3 -c 'import ensurepip'

if ((${#missing[@]})); then
    if has apt-get && ((EUID == 0)); then
        echo "setup: installing ${missing[*]}"
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    elif has apt-get; then
        echo "setup: packages are missing, and installing them needs root. Run this, then try again:" >&2
        echo "    sudo apt-get update && sudo apt-get install ${missing[*]}" >&2
        exit 1
    else
        echo "setup: this system has no apt. Install what these Debian packages provide, then try again:" >&2
        echo "    ${missing[*]}" >&2
        echo "If LLVM 22 is not in $llvm, set LLVM_SYS_221_PREFIX to where it is." >&2
        exit 1
    fi
fi

oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
if ! has cargo; then
    echo "setup: Rust $oldest_rust or newer is needed, and cargo is not on the PATH. Install it with:" >&2
    echo "    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh" >&2
    exit 1
fi
rust=$(rustc --version | cut -d' ' -f2)
if ! printf '%s\n' "$oldest_rust" "$rust" | sort --version-sort --check=quiet; then
    echo "setup: Rust $oldest_rust or newer is needed, and this is $rust. Run \`rustup update\` (https://rustup.rs)." >&2
    exit 1
fi

if [[ $(cat .venv/packages 2>/dev/null) != "${python_packages[*]}" ]]; then
    echo "setup: installing ${python_packages[*]} into .venv"
    python3 -m venv .venv
    .venv/bin/pip install --quiet --disable-pip-version-check "${python_packages[@]}"
    echo "${python_packages[*]}" >.venv/packages
fi

# Only its copy of the vendor's ap_int.h and ap_fixed.h is used, so it needs none of its dependencies.
hls4ml=1.3.1
if ! compgen -G ".venv/lib/*/site-packages/hls4ml-$hls4ml.dist-info" >/dev/null; then
    echo "setup: installing hls4ml==$hls4ml into .venv"
    .venv/bin/pip install --quiet --disable-pip-version-check --no-deps "hls4ml==$hls4ml"
fi

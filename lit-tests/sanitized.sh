#!/usr/bin/env bash
# sanitized.sh gcc|clang COMMAND...: runs terrace-run or terrace-fuzz so that any warning about its C,
# and any finding of the address and undefined-behaviour sanitizers, is a failure.
set -euo pipefail

compiler=$1
shift
flags="-O1 -Wall -Wextra -Werror -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
case $compiler in
  gcc) runtime=$(gcc -print-file-name=libasan.so) ;;
  clang) runtime=$(clang -print-file-name="libclang_rt.asan-$(uname -m).so") ;;
esac
# The sanitizer must be loaded before the command's own libraries, and need not be in the compiler.
CC="env -u LD_PRELOAD $compiler $flags" ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD=$runtime exec "$@"

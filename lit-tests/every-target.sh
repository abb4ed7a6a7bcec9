#!/usr/bin/env bash
# every-target.sh FILE [FLAG...]: prints what terrace-run prints on the interpreter, and fails unless
# every other target, or each of those in $TARGETS, prints the same.
set -euo pipefail

expected=$(terrace-run "$@" --target interp)
for target in ${TARGETS:-llvm c}; do
  found=$(CC="cc -Wall -Wextra -Werror" terrace-run "$@" --target "$target")
  diff --label interp --label "$target" --unified <(echo "$expected") <(echo "$found") >&2
done
echo "$expected"

#!/usr/bin/env bash
# same-failure.sh FILE [FLAG...]: prints the report with which terrace-run stops on the
# interpreter, and fails unless every other target, or each of those in $TARGETS, stops with the same.
set -euo pipefail

failure() { CC="cc -Wall -Wextra -Werror" not terrace-run "$@" 2>&1; }

expected=$(failure "$@" --target interp)
for target in ${TARGETS:-llvm c}; do
  found=$(failure "$@" --target "$target")
  diff --label interp --label "$target" --unified <(echo "$expected") <(echo "$found") >&2
done
echo "$expected"

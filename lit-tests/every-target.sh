#!/usr/bin/env bash
# every-target.sh FILE [FLAG...]: prints what terrace-run prints on the interpreter, and fails unless
# every other target prints the same.
set -euo pipefail

expected=$(terrace-run "$@" --target interp)
found=$(terrace-run "$@" --target llvm)
diff --label interp --label llvm --unified <(echo "$expected") <(echo "$found") >&2
echo "$expected"

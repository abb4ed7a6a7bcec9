#!/usr/bin/env bash
# large-products.sh COMMAND...: runs the cases for tensor cores that are too large for the interpreter's threads,
# with --check, by a command such as `terrace-run --target cuda`.
set -euo pipefail
cases=$(dirname "$0")/../../lowering/rules/gpu/cores.mlir
sed -n 's|^// LARGE: ||p' "$cases" | xargs -L1 -P4 "$@" "$cases" --check --random exact --entry

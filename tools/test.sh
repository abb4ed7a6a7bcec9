#!/usr/bin/env bash
# Runs cargo's tests and the lit suite, both to the end, and prints their totals on the last line.
set -uo pipefail
cd "$(dirname "$0")/.."

cargo build --workspace --lib --bins --examples --tests || exit 1

log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
cargo test --workspace --no-fail-fast 2>&1 | tee "$log" || status=1
tools/example-cargo.sh test --no-fail-fast 2>&1 | tee -a "$log" || status=1
# The slow tests belong to the full run. They are left out here, so that a skip always means something.
tests=(lit-tests)
[[ ${TERRACE_FULL:-} ]] || mapfile -t tests < <(
    grep -rL 'REQUIRES: full' lit-tests --include='*.mlir' --include='*.test' --exclude-dir=Inputs)
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
tests+=(examples/custom-dialect/lit-tests)
"${LLVM_SYS_221_PREFIX:-/usr/lib/llvm-22}/bin/lit" --succinct --verbose --no-progress-bar "${tests[@]}" 2>&1 |
    tee -a "$log" || status=1

# A runner that dies before its summary still counts as one failure.
awk -v status=$status '
    /^test result:/ { passed += $4; failed += $6; skipped += $8 }
    /^  (Passed|Expectedly Failed) *:/ { passed += $(NF - 1) }
    /^  (Failed|Unresolved|Timed Out|Unexpectedly Passed) *:/ { failed += $(NF - 1) }
    /^  (Unsupported|Skipped) *:/ { skipped += $(NF - 1) }
    END {
        if (status && !failed) failed = 1
        printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
    }' "$log"
exit $status

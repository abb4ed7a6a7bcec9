#!/usr/bin/env bash
# on-cores.sh FILE GPU [SCHEDULE]: lowers FILE to the threads of a CUDA device, and interprets each
# `// RUNS: ENTRY FLAGS` of it. Its inputs add exactly, so the result must be that of the program as written.
set -euo pipefail
file=$1 work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
passes=$("$(dirname "$0")/pipeline-passes.sh" "cuda:$2" | sed 's/\(share-storage\).*/\1/; s/^/--/; s/ / --/g')
# shellcheck disable=SC2086
terrace-opt "$file" --target "cuda:$2" "--apply-schedule=${3:-default}" $passes -o "$work/threads.mlir"
grep -q 'simt\..*_mma' "$work/threads.mlir"
grep -q '^// RUNS: ' "$file"
sed -n 's|^// RUNS: ||p' "$file" | while read -r -a flags; do
    echo "${flags[@]}"
    run() { terrace-run "$1" --target interp --schedule none --random exact --output "$2" --entry "${flags[@]}" </dev/null; }
    run "$file" "$work/written.npy"
    run "$work/threads.mlir" "$work/lowered.npy"
    cmp "$work/written.npy" "$work/lowered.npy"
done

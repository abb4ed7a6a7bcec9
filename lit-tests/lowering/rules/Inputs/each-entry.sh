#!/usr/bin/env bash
# each-entry.sh FILE COMMAND...: for each `// RUNS: ENTRY FLAGS` in FILE, runs COMMAND on that entry,
# with those flags and --check.
set -euo pipefail
file=$1
grep -q '^// RUNS: ' "$file"
sed -n 's|^// RUNS: ||p' "$file" | while read -r -a flags; do
    echo "${flags[@]}"
    "${@:2}" "$file" --check --entry "${flags[@]}" </dev/null
done

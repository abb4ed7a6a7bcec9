#!/usr/bin/env bash
# each-step.sh FILE [FLAG...]: runs a program with these terrace-run flags as it is written, after each
# lowering pass, and compiled. All must give the same values, which it prints. Tests call it as %each-step.
set -euo pipefail
program=$(<"$1")
flags=("${@:2}")

# Outputs are listed without their names, since results become parameters on the way.
run() { terrace-run - --schedule none --target "$1" "${flags[@]}" <<<"$2" | cut -d: -f2-; }
agrees() { run "$2" "$3" | diff -u --label written --label "$1" <(echo "$expected") - >&2; }

expected=$(run interp "$program")
agrees compiled llvm "$program"
passes=$("$(dirname "$0")/pipeline-passes.sh" interp)
for pass in $passes; do
  lowered=$(terrace-opt --target interp "--$pass" <<<"$program")
  [[ $lowered == "$program" ]] || agrees "after $pass" interp "$lowered"
  program=$lowered
done
echo "$expected"

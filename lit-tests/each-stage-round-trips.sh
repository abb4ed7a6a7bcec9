#!/usr/bin/env bash
# each-stage-round-trips.sh FILE: runs the llvm pipeline one pass at a time, through text, and checks
# the round trips of every stage. Prints the last. Tests call it as %each-stage-round-trips.
set -euo pipefail
round_trip=$(dirname "$0")/round-trip.sh
stage=$(mktemp)
trap 'rm -f "$stage"' EXIT

program=$("$round_trip" "$1")
passes=$("$(dirname "$0")/pipeline-passes.sh" llvm)
for pass in $passes; do
  terrace-opt --target llvm "--$pass" -o "$stage" <<<"$program"
  [[ $(<"$stage") == "$program" ]] || program=$("$round_trip" "$stage")
done
echo "$program"

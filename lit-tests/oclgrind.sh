#!/usr/bin/env bash
# oclgrind.sh COMMAND...: runs a command on Oclgrind's simulated device, and fails if that reports a race, a
# stray or misaligned access, a divergent barrier or a misuse of the API.
set -euo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
oclgrind --data-races --uniform-writes --check-api --max-errors 5 --log "$log" "$@" || status=$?
if [[ -s $log ]]; then
  cat "$log" >&2
  exit 1
fi
exit $status

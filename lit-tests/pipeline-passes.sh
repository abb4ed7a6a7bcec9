#!/usr/bin/env bash
# pipeline-passes.sh TARGET: lists the passes of a target's pipeline, in order.
set -euo pipefail
terrace-opt --target "$1" --lower --dump-pass-pipeline </dev/null 2>&1 >/dev/null | sed 's/^[^(]*(//; s/)$//; s/,/ /g'

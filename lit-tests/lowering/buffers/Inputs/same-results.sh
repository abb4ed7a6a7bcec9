#!/usr/bin/env bash
# same-results.sh BEFORE AFTER [FLAG...]: fails unless two programs print the same on every target.
set -euo pipefail

every_target=$(dirname "$0")/../../../every-target.sh
expected=$("$every_target" "$1" --schedule none "${@:3}")
found=$("$every_target" "$2" --schedule none "${@:3}")
diff --unified <(echo "$expected") <(echo "$found")

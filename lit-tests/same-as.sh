#!/usr/bin/env bash
# same-as.sh FILE: checks that the input is FILE without its comments and blank lines, so that a test
# written as the printer would write it is its own expected output. Tests call it as %same-as.
set -euo pipefail
code() { grep -Ev '^ *(//|$)' "$1"; }
diff -u <(code "$1") <(code -)

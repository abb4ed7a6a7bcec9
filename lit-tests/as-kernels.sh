#!/usr/bin/env bash
# as-kernels.sh FILE TARGET [FLAG...]: lowers a program to launches for a GPU target, and prints it.
# The interpreter compares the results after each pass, with these terrace-opt flags, and looks for
# races. Tests call it as %as-kernels.
set -euo pipefail
# What follows share-storage is for the emitter.
passes=$("$(dirname "$0")/pipeline-passes.sh" "$2" | sed 's/\(share-storage\).*/\1/; s/^/--/; s/ / --/g')
terrace-opt "$1" --target "$2" --check-each "${@:3}" $passes

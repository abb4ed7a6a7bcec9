#!/usr/bin/env bash
# round-trip.sh FILE [FLAG...]: checks that a file's IR survives printing and parsing in the custom
# form, in the generic form, and through mlir-opt. Prints the custom form. Tests call it as %round-trip.
set -euo pipefail
file=$1
flags=("${@:2}")

custom() { terrace-opt "${flags[@]}" "$@"; }
generic() { custom --mlir-print-op-generic "$@"; }
# Upstream renames every value, which makes two texts comparable apart from their names.
upstream() { mlir-opt --allow-unregistered-dialect --mlir-print-op-generic --mlir-print-local-scope; }

printed=$(custom "$file")
custom - <<<"$printed" | diff -u <(echo "$printed") - >&2
generic "$file" | custom - | diff -u <(echo "$printed") - >&2

renamed=$(generic "$file" | upstream)
custom - <<<"$renamed" | generic - | upstream | diff -u <(echo "$renamed") - >&2
echo "$printed"

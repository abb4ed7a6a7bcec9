#!/usr/bin/env bash
# on-device.sh COMMAND...: runs every example and every case of the GPU rules, with --check, by a command
# such as `terrace-run --target cuda`.
set -euo pipefail
root=$(dirname "$0")/../../..
for cases in "$root"/lit-tests/lowering/rules/gpu/*.mlir; do
    "$root/lit-tests/lowering/rules/Inputs/each-entry.sh" "$cases" "$@"
done
while read -r example flags; do
    # shellcheck disable=SC2086
    "$@" "$root/examples/$example.mlir" --check $flags
done <<END
gated_matmul --dim n=1
gated_matmul --dim n=17
gated_matmul --dim n=33
gated_matmul --dim n=1000
matmul --dim m=1501,k=77,n=1403
conv2d
conv2d --schedule spatial_pack
extern_blas
cordic --dim n=1001
nearest_neighbour --dim q=37,n=101
sobel --dim h=9
systolic_matmul --dim m=3,k=20,n=2
wide_bus --dim h=6,w=9
END

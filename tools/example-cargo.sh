#!/usr/bin/env bash
# Runs cargo on examples/custom-dialect, which lies outside the workspace as a user's crate would.
# It gets the workspace's versions and target folder, so that the dependencies are not built twice.
set -euo pipefail
cd "$(dirname "$0")/.."

CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
cp Cargo.lock examples/custom-dialect/
cd examples/custom-dialect

# Sharing needs the workspace's profile. Terrace's own crates are built again whatever we do, since
# their paths differ, so they are built the quickest way.
profile=(opt-level=1 debug=false)
for crate in $(cargo tree --prefix none | grep -o '^terrace[a-z-]*' | sort -u); do
    profile+=("package.$crate.opt-level=0")
done
exec cargo "$1" "${profile[@]/#/--config=profile.dev.}" "${@:2}"

#!/usr/bin/env bash
# fuzz.sh SECONDS [TARGET...]: runs cargo-fuzz on each target for that long, one to a core, and fails if any input
# crashes or hangs. Such inputs go to target/hostile/found. Once one is fixed, a copy in tools/hostile/found
# keeps it so.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=$1 && shift
(($#)) || set -- text tvmscript pipeline compile

work=$PWD/target/hostile
export PATH=$PATH:$work/bin
command -v cargo-fuzz >/dev/null || cargo install --locked --root "$work" cargo-fuzz
python3 tools/hostile/seeds.py "$work/corpus"

# Sanitizers need a nightly compiler, and this is safe Rust. Overflow checks and debug assertions are on.
build=(--fuzz-dir tools/hostile --target-dir "$work" --features libfuzzer --sanitizer none --codegen-units 16)
export CARGO_PROFILE_RELEASE_OPT_LEVEL=1
cargo fuzz build "${build[@]}"
for target; do
    rm -rf "$work/found/$target" && mkdir -p "$work/found/$target"
done
# Interned types and sources live as long as their process, so that short-lived children do the work.
printf '%s\n' "$@" | xargs -P "$(nproc)" -I {} sh -c '"$@" >"$0" 2>&1 || true' "$work/{}.log" \
    cargo fuzz run "${build[@]}" {} "$work/corpus/{}" -- -max_total_time="$seconds" -max_len=4096 -fork=1 \
    -ignore_crashes=1 -timeout=30 -rss_limit_mb=4096 -artifact_prefix="$work/found/{}/"
for target; do
    printf '%s: ' "$target"
    grep -a '^#[0-9]*:' "$work/$target.log" | tail -n 1 || { cat "$work/$target.log" && failed=1; }
    ! compgen -G "$work/found/$target/[cot]*" || failed=1
done
exit "${failed:-0}"

#!/usr/bin/env bash
# cases.sh FILE: tests each public function and each `sched.sequence` of FILE by itself. A sequence may
# also be for a function of programs.mlir. The comments inside an item say what to expect:
#
#   in a function   ARGS: FLAGS    one run of terrace-run, on every target and with --check
#                   RESULT: TEXT   FileCheck's lines for what the runs print, under any schedule
#   in a sequence   CHECK: TEXT    FileCheck's lines for the scheduled IR, which must also read back
#                   ERROR: TEXT    the same for a refusal, which must point at the last step
#                   ONLY-ON: T     run on this target alone
#
# A function is run with no schedule and with the automatic one.
set -euf -o pipefail

file=$1
inputs=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
case=$scratch/case.mlir
program=$scratch/program.mlir

# Blanks all but the private functions and the named items, so that lines keep their numbers.
select_items() {
    cat "$file" "$inputs/programs.mlir" | awk -v names=" $* " '
        /^(func.func|sched.sequence) / {
            name = $2; sub(/\(.*/, "", name)
            is_kept = name == "private" || (index(names, " " name " ") && !seen[name]++)
        }
        { print is_kept ? $0 : "" }
        /^}/ || /^func.func private .*[^{]$/ { is_kept = 0 }' > "$case"
    sed 's|^ *//.*||' "$case" > "$program"
}

directive() { sed -n "s|^ *// $1: *||p" "$case"; }
has() { grep -q "^ *// $1[:-]" "$case"; }

run() {
    local command=("$inputs/../../../every-target.sh") flags
    if has ONLY-ON; then command=(terrace-run --target "$(directive ONLY-ON)"); fi
    has ARGS
    directive ARGS | while read -r flags; do
        [[ $flags == *--input* ]] || flags+=" --random exact"
        # shellcheck disable=SC2086
        "${command[@]}" "$program" --schedule "$1" --check $flags
    done > "$scratch/results"
    if has RESULT; then FileCheck "$case" --check-prefix RESULT < "$scratch/results"; fi
}

test_function() {
    select_items "@$1"
    run none
    run auto
}

test_sequence() {
    select_items "@$1" "@$2"
    local apply=(terrace-opt "$program" --target interp "--apply-schedule=$1") last
    if has ERROR; then
        not "${apply[@]}" 2> "$scratch/refusal"
        FileCheck "$case" --check-prefix ERROR < "$scratch/refusal"
        last=$(awk '/^sched.sequence/ { on = 1 } on && /^}/ { print last; exit } NF { last = NR }' "$program")
        sed -n 2p "$scratch/refusal" | grep -q "program.mlir:$last:" || { cat "$scratch/refusal" >&2; false; }
    else
        "${apply[@]}" -o "$scratch/scheduled.mlir"
        if has CHECK; then FileCheck "$case" < "$scratch/scheduled.mlir"; fi
        terrace-opt "$scratch/scheduled.mlir" -o "$scratch/again.mlir"
        run "$1"
    fi
}

failures=0
while read -r kind name function; do
    # In the background, since `set -e` does not hold to the left of `||`.
    "test_$kind" "$name" "$function" < /dev/null &
    wait $! || { echo "$file: the case @$name failed" >&2; failures=$((failures + 1)); }
done < <(sed -n -e 's/^func.func @\([^(]*\)(.*/function \1/p' \
    -e 's/^sched.sequence @\([^ ]*\) for @\([^ ]*\) .*/sequence \1 \2/p' "$file")
[ $failures = 0 ]

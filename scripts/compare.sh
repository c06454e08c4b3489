#!/bin/bash
# Tells whether a change to the guided search helps. Two builds get the same generated boards, side
# by side on a core each, and only the boards that just one of them solves count.
#
#   [COUNT=50] [SEED=1] scripts/compare.sh OLD NEW [LIMIT...]
#
# LIMIT is for `solve`. The default, --timeout 0.3, takes three minutes. To compare weights, build with each.
set -euo pipefail
(($# >= 2)) || { echo "usage: $0 OLD NEW [LIMIT...]" >&2; exit 2; }
builds=("$1" "$2")
shift 2
(($#)) || set -- --timeout 0.3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints 1 for each board that a build solves, and 0 for each other. Exit code 3 is for `unknown`.
solved() {
    { "$1" solve "$work/boards" --quiet --edge forbid --threads 1 --format jsonl "${@:2}" || (($? == 3)); } |
        awk '{ print /"status":"solved"/ }'
}

while read -r play side blocks tall merge; do
    "${builds[1]}" generate --quiet --edge forbid --count "${COUNT:-50}" --seed "${SEED:-1}" \
        --play "$play" --size "${side}x$side" --blocks "$blocks" --tall "$tall" ${merge:+--merge "$merge"} \
        > "$work/boards"
    solved "${builds[0]}" "$@" > "$work/old" &
    solved "${builds[1]}" "$@" > "$work/new"
    wait $!
    paste "$work/old" "$work/new" | sed "s|^|$play,$side/$blocks,tall=$tall |" >> "$work/pairs"
done << 'KINDS'
backward 30 130 0.7 0.15
backward 40 200 0.7 0.15
backward 64 400 0.7 0.15
backward 25 200 0.7 0.15
backward 64 1500 0.7 0.15
backward 22 170 1 0
backward 25 200 0.9 0.05
forward 25 100 0.7
forward 40 200 0.7
forward 25 200 0.7
forward 22 110 0.95
forward 22 140 1
KINDS

# If the builds are as good as each other, the boards on which they differ fall either way by chance.
awk '
    function add(kind) { boards[kind]++; old[kind] += $2; new[kind] += $3; differ[kind] += $2 != $3 }
    function row(kind) {
        printf "%-26s %6d %5d %5d %+6d %6.0f\n", kind, boards[kind], old[kind], new[kind],
            new[kind] - old[kind], 2 * sqrt(differ[kind])
    }
    !($1 in boards) { kinds[++count] = $1 }
    { add($1); add("all") }
    END {
        print "play,side/blocks           boards   old   new   gain  noise"
        for (at = 1; at <= count; at++) row(kinds[at])
        row("all")
        print "Chance alone gives a gain or loss beyond the noise once in twenty."
    }' "$work/pairs"

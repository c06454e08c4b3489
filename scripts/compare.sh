#!/bin/bash
# Tells whether a change to the guided search helps. Two builds get the same generated boards, side
# by side on a core each, and only the boards that just one of them decides count.
#
#   [COUNT=50] [SEED=1] [KINDS=REGEX] scripts/compare.sh OLD NEW [LIMIT...]
#
# LIMIT is for `solve`. The default, --timeout 0.3, takes four minutes. To compare weights, build with each.
set -euo pipefail
(($# >= 2)) || { echo "usage: $0 OLD NEW [LIMIT...]" >&2; exit 2; }
builds=("$1" "$2")
shift 2
(($#)) || set -- --timeout 0.3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints 1 for each board that a build decides, and 0 for each other. Exit codes 1 and 3 are for
# `unsolvable` and `unknown`.
decided() {
    { "$1" solve "$work/boards" --quiet --threads 1 --format jsonl "${@:2}" || (($? == 1 || $? == 3)); } |
        awk '{ print !/"status":"unknown"/ }'
}

while read -r kind edge flags; do
    [[ $kind =~ ${KINDS:-.} ]] || continue
    "${builds[1]}" generate --quiet --edge "$edge" --count "${COUNT:-50}" --seed "${SEED:-1}" $flags > "$work/boards"
    decided "${builds[0]}" --edge "$edge" "$@" > "$work/old" &
    decided "${builds[1]}" --edge "$edge" "$@" > "$work/new"
    wait $!
    paste "$work/old" "$work/new" | sed "s|^|$kind |" >> "$work/pairs"
done << 'KINDS'
backward,30/130         forbid --size 30x30 --blocks 130
backward,40/200         forbid --size 40x40 --blocks 200
backward,64/400         forbid --size 64x64 --blocks 400
backward,25/200         forbid --size 25x25 --blocks 200
backward,64/1500        forbid --size 64x64 --blocks 1500
backward,22/170,tall    forbid --size 22x22 --blocks 170 --tall 1 --merge 0
backward,25/200,tall    forbid --size 25x25 --blocks 200 --tall 0.9 --merge 0.05
forward,25/100          forbid --size 25x25 --blocks 100 --play forward
forward,40/200          forbid --size 40x40 --blocks 200 --play forward
forward,25/200          forbid --size 25x25 --blocks 200 --play forward
forward,22/110,tall     forbid --size 22x22 --blocks 110 --play forward --tall 0.95
forward,22/140,tall     forbid --size 22x22 --blocks 140 --play forward --tall 1
scattered,18/35%,to-9   clear  --size 18x18 --fill 0.35 --max-pile 9
scattered,25/70%,to-9   clear  --size 25x25 --fill 0.7 --max-pile 9
scattered,25/30%,to-14  clear  --size 25x25 --fill 0.3 --max-pile 14
scattered,any,to-20     clear  --size 10x10..25x25 --fill 0.1..0.8 --max-pile 20
scattered,stay,to-4     stay   --size 12x12..25x25 --fill 0.2..0.6 --max-pile 4
scattered,forbid,to-2   forbid --size 12x12..25x25 --fill 0.2..0.6 --max-pile 2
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
        print "kind                       boards   old   new   gain  noise"
        for (at = 1; at <= count; at++) row(kinds[at])
        row("all")
        print "Chance alone gives a gain or loss beyond the noise once in twenty."
    }' "$work/pairs"

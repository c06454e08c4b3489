#!/bin/sh
# Makes the corpora in data/, or in the folder given.
#
# PUSHER names the binary. SCALE multiplies the easiest corpora, which are kept short to save
# space; each is the start of its longer form.
set -eu
out=${1:-data}
pusher=${PUSHER:-target/release/pusher}
scale=${SCALE:-1}
mkdir -p "$out/speed" "$out/ladder" "$out/forward" "$out/varied" "$out/scattered" "$out/contest"

corpus() {
    file=$1 size=$2 blocks=$3 count=$4
    shift 4
    "$pusher" generate --seed 2821 --size "$size" --blocks "$blocks" --count "$count" "$@" > "$out/$file.txt"
}

corpus speed/small 10x10 16 $((5000 * scale))
corpus speed/medium 15x15 30 $((750 * scale))
corpus speed/forward 15x15 30 $((750 * scale)) --play forward
corpus speed/mixed 10x10..25x25 6..30 $((750 * scale))
corpus speed/large 20x20 40 150
corpus speed/unsolvable 16x16 34 200 --kind near-miss

rung=0
for step in 16/50 20/70 25/100 25/150 25/200 25/300 40/200 40/500 64/1500 100/4000; do
    rung=$((rung + 1)) side=${step%/*} blocks=${step#*/}
    corpus "$(printf 'ladder/%02d-%dx%d-%d' $rung "$side" "$side" "$blocks")" "${side}x$side" "$blocks" 10
done

corpus forward/1-low-25x25-100 25x25 100 10 --play forward
corpus forward/2-low-25x25-200 25x25 200 10 --play forward
corpus forward/3-low-40x40-200 40x40 200 10 --play forward
corpus forward/4-tall-22x22-90 22x22 90 10 --play forward --tall 0.9
corpus forward/5-tall-22x22-110 22x22 110 10 --play forward --tall 0.95
corpus forward/6-tall-22x22-140 22x22 140 10 --play forward --tall 1

corpus varied/wide 60x10 120 8
corpus varied/narrow 7x50 70 8
corpus varied/tall-piles 22x22 130 8 --tall 1 --merge 0
corpus varied/low-piles 25x25 100 8 --tall 0.2
corpus varied/single-blocks 25x25 150 8 --max-pile 1
corpus varied/many-merges 22x22 110 8 --tall 0.9 --merge 0.7
corpus varied/border 20x20 90 8 --border
corpus varied/border-crowded 18x24 200 8 --border

letters() {
    file=$1 size=$2 fill=$3 tallest=$4 count=$5
    "$pusher" generate --seed $((2821 + tallest)) --size "$size" --fill "$fill" --max-pile "$tallest" \
        --count "$count" > "$out/$file.txt"
}

letters scattered/1-25x25-20-percent-to-9 25x25 0.2 9 10
letters scattered/2-25x25-80-percent-to-5 25x25 0.8 5 10
letters scattered/3-25x25-55-percent-to-9 25x25 0.55 9 10
letters scattered/4-25x25-30-percent-to-14 25x25 0.3 14 10
letters scattered/5-18x18-35-percent-to-26 18x18 0.35 26 10
letters scattered/6-25x25-30-percent-to-26 25x25 0.3 26 10

for tallest in 1 2 3 5 9 15 26; do
    letters "$(printf 'contest/to-%02d' $tallest)" 5x5..25x25 0.03..0.85 $tallest 40
done

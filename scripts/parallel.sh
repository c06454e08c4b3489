#!/bin/bash
# Solves a corpus in shards with GNU parallel, and prints the merged results.
#
#   scripts/parallel.sh SHARDS FOLDER PATH... [SOLVE FLAGS] > results.jsonl
#
# Each shard is a resumable file in FOLDER, so the same command finishes a run that was cut short.
# For several machines that share a file system, pass options to GNU parallel in its own variable:
#
#   PARALLEL='--sshloginfile hosts --workdir . --jobs 1' THREADS=0 scripts/parallel.sh ...
#
# THREADS is for each shard, and 1 by default, since GNU parallel starts a job on every core.
# --memory is for each shard too. PUSHER names the binary.
set -euo pipefail
if (($# < 3)); then
    echo "usage: $0 SHARDS FOLDER PATH... [SOLVE FLAGS]" >&2
    exit 2
fi
shards=$1 folder=$2
shift 2
pusher=${PUSHER:-pusher}
mkdir -p "$folder"

files=()
for shard in $(seq "$shards"); do
    files+=("$folder/shard-$shard-of-$shards.jsonl")
done

# Codes 1 and 3 are verdicts on boards. So is 2 if a board was invalid, and the shard still finished.
# If it did not, its file may hold the results of other input, and nothing is merged.
solve() {
    local said code=0
    said=$("$@" 2>&1) || code=$?
    [[ -z $said ]] || echo "$said" >&2
    case $code in
        0 | 1 | 3) ;;
        *) ((code == 2)) && ! grep -q '^pusher: \|^error: ' <<< "$said" && echo invalid ;;
    esac
}
invalid=$(
    for shard in $(seq "$shards"); do
        printf 'eval %q; ' "$(declare -f solve)"
        printf '%q ' solve "$pusher" solve "$@" --threads "${THREADS:-1}" --format jsonl --quiet \
            --shard "$shard/$shards" --output "${files[shard - 1]}" --resume
        echo
    done | PARALLEL_SHELL=bash parallel --will-cite
) || exit 2

"$pusher" merge "${files[@]}"
[[ -z $invalid ]] || exit 2

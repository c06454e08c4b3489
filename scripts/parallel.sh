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

# A run that is refused leaves its log as it was, and the file may hold the results of other input.
# Codes 1 and 3 are verdicts on boards. So is 2, if the log has its last line.
solve() {
    local log=$1.meta code=0 before
    before=$(cksum "$log" 2> /dev/null)
    "${@:2}" --output "$1" || code=$?
    [[ -e $log && $(cksum "$log") != "$before" ]] || return 1
    if head -n 1 "$log" | grep -q '"size":null'; then
        echo "every shard reads all boards, so they must be in files, not in a pipe" >&2
        return 1
    fi
    case $code in 0 | 1 | 3) ;; 2) tail -n 1 "$log" | grep -q '^{"total":' ;; *) return 1 ;; esac
}
for shard in $(seq "$shards"); do
    printf 'eval %q; ' "$(declare -f solve)"
    printf '%q ' solve "${files[shard - 1]}" "$pusher" solve "$@" --threads "${THREADS:-1}" \
        --format jsonl --quiet --shard "$shard/$shards" --resume
    echo
done | PARALLEL_SHELL=bash parallel --will-cite >&2 || exit 2

"$pusher" merge "${files[@]}"
if grep -q '"status":"invalid"' "${files[@]}"; then exit 2; fi

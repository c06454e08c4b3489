#!/bin/bash
# Solves a corpus in shards with GNU parallel, and prints the merged results.
#
#   scripts/parallel.sh SHARDS FOLDER PATH... [SOLVE FLAGS] > results.jsonl
#
# Each shard is a resumable file in FOLDER, so the same command finishes a run that was cut short.
# For several machines that share a file system, pass options to GNU parallel in its own variable:
#
#   PARALLEL='--sshloginfile hosts --workdir . --jobs 1' scripts/parallel.sh ... --threads 0
#
# --threads and --memory are for each shard. The default is one thread, or else THREADS, since GNU
# parallel starts a job on every core. The format is jsonl unless --format names another. The script
# itself gives --output and --shard, and results are always in order. PUSHER names the binary.
set -euo pipefail
fail() {
    echo "$1" >&2
    exit 2
}
(($# >= 3)) || fail "usage: $0 SHARDS FOLDER PATH... [SOLVE FLAGS]"
shards=$1 folder=$2
shift 2
pusher=${PUSHER:-pusher} threads=${THREADS:-1}

format=jsonl is_forced= quiet=() words=() previous=
for word; do
    [[ $previous == --format ]] && format=$word
    case $word in
        --format=*) format=${word#*=} ;;
        --force)
            is_forced=yes
            continue ;;
        -q | --quiet) quiet=(--quiet) ;;
        -o* | -qo* | --output | --output=* | --shard | --shard=* | --unordered)
            fail "$word cannot be given: each shard has a file in $folder, and they are merged in order" ;;
    esac
    words+=("$word") previous=$word
done

mkdir -p "$folder"
work=$(mktemp -d "$folder/.parallel-XXXXXX")
trap 'rm -r "$work"' EXIT
file_of() { printf %s "$folder/shard-$1-of-$shards.$format"; }
files=()
for shard in $(seq "$shards"); do
    files+=("$(file_of "$shard")")
done
# A shard without its file starts anew.
[[ -z $is_forced ]] || rm -f -- "${files[@]}" "${files[@]/%/.meta}"

# A run that is refused leaves its log as it was, and the file may hold the results of other input.
# Codes 1 and 3 are verdicts on boards. So is 2, if the log has its last line.
solve_shard() {
    local file log before= code=0
    file=$(file_of "$1") log=$(file_of "$1").meta
    [[ -e $log ]] && before=$(cksum < "$log")
    "$pusher" solve --threads "$threads" --format jsonl --quiet --resume \
        --shard "$1/$shards" --output "$file" "${words[@]}" || code=$?
    [[ -e $log && $(cksum < "$log") != "$before" ]] || return 1
    if head -n 1 "$log" | grep -q '"size":null'; then
        echo "every shard reads all boards, so they must be in files, not in a pipe" >&2
        return 1
    fi
    case $code in
        0 | 1 | 3) ;;
        2) tail -n 1 "$log" | grep -q '^{"total":' && touch "$work/invalid" ;;
        *) return 1 ;;
    esac
}

# The job is a file, since thousands of paths do not fit in one argument of a shell.
{
    declare -p pusher folder shards format threads words work
    declare -f file_of solve_shard
    echo 'solve_shard "$1"'
} > "$work/job"
for shard in $(seq "$shards"); do
    printf 'bash %q %d\n' "$work/job" "$shard"
done | PARALLEL_SHELL=bash parallel --will-cite >&2 || exit 2

"$pusher" merge "${quiet[@]}" -- "${files[@]}"
[[ ! -e $work/invalid ]] || exit 2

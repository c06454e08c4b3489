#!/bin/bash
# One task of a Slurm array that solves a corpus in shards. scripts/check-slurm.sh tests it.
#
#   job=$(sbatch --parsable --array=1-100 scripts/slurm.sh 100 shards corpus.txt.gz --timeout 10)
#   sbatch --dependency="afterany:$job" --wrap 'pusher merge shards/*.jsonl > results.jsonl'
#
# The first argument is the number of shards. A task that was pre-empted or ran out of time resumes
# when it is queued again, for example with --array=17,42 and the same arguments.
#
#SBATCH --job-name=pusher
#SBATCH --cpus-per-task=8
#SBATCH --mem=1200M
#SBATCH --requeue
set -euo pipefail
shards=$1 folder=$2
shift 2
mkdir -p "$folder"

results=$folder/shard-$SLURM_ARRAY_TASK_ID-of-$shards.jsonl
log() { cat "$results.meta" 2> /dev/null || true; }
before=$(log | cksum) status=0
"${PUSHER:-pusher}" solve --threads "$SLURM_CPUS_PER_TASK" --format jsonl "$@" \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" --output "$results" --resume || status=$?

# Exit codes 1 and 3 are verdicts on boards, not failures of the task. But other programs exit so too,
# and so does a run that is out of time. Only the log tells that this run has finished the shard.
case $status in 0 | 1 | 3) ;; *) exit "$status" ;; esac
if [[ $(log | cksum) == "$before" || $(log | tail -n 1) != *'"finished":true'* ]]; then
    echo "$results is not finished" >&2
    exit 2
elif [[ $(head -n 1 "$results.meta") == *'"size":null'* ]]; then
    echo "every task reads all boards, so they must be in files, not in a pipe" >&2
    exit 2
fi

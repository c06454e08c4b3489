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

status=0
"${PUSHER:-pusher}" solve "$@" --threads "$SLURM_CPUS_PER_TASK" --format jsonl \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    --output "$folder/shard-$SLURM_ARRAY_TASK_ID-of-$shards.jsonl" --resume || status=$?

# Exit codes 1 and 3 are verdicts on boards, not failures of the task.
case $status in 1 | 3) exit 0 ;; *) exit "$status" ;; esac

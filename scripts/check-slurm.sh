#!/bin/bash
# Runs scripts/slurm.sh as an array on a private cluster of one node, on loopback.
#
#   PUSHER=target/release/pusher scripts/check-slurm.sh
#
# One task is killed with SIGKILL part of the way through, and queued again. It must resume, and the
# merged shards must equal an unsharded --deterministic run. This does not cover several nodes, a
# network file system, cgroups or pre-emption.
#
# It needs root, and Debian's slurmctld, slurmd and slurm-client.
set -euo pipefail
script=$(realpath "$(dirname "$0")/slurm.sh")
PUSHER=$(realpath "$(command -v "${PUSHER:-pusher}")")
folder=$(mktemp -d)
export PUSHER SLURM_CONF=$folder/slurm.conf
cd "$folder"
trap 'scancel --me; kill $(jobs -p); wait; rm -rf "$folder"' EXIT

cat > slurm.conf << END
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3 RealMemory=4000
PartitionName=all Nodes=localhost Default=YES
END
# Nothing here uses cgroups, but slurmd loads a plugin, and that of version 2 needs systemd.
echo CgroupPlugin=cgroup/v1 > cgroup.conf
mkdir state spool
slurmctld -D > slurmctld.log 2>&1 &
slurmd -D -N localhost > slurmd.log 2>&1 &

await() {
    for _ in $(seq 3000); do
        "$@" 2> /dev/null && return
        sleep 0.1
    done
    tail ./*.log ./*.out >&2
    echo "never happened: $*" >&2
    exit 1
}
is_up() { [[ $(sinfo --noheader --format %t) == idle ]]; }
is_done() { [[ -z $(squeue --noheader) ]]; }
submit() {
    sbatch --parsable --array="$1" --cpus-per-task=1 "$script" 3 shards boards --deterministic
}
fixed_fields() { sed -E 's/"nodes":[0-9]+,"seconds":[0-9.]+//'; }

"$PUSHER" generate --size 20x20 --blocks 40..46 --count 12000 --quiet > boards
await is_up
job=$(submit 1-3)
await test -s shards/shard-2-of-3.jsonl
scancel --full --signal=KILL "${job}_2"
await is_done
if "$PUSHER" merge shards/*.jsonl > /dev/null 2>&1; then
    echo "the task had finished before it was killed" >&2
    exit 1
fi

job=$(submit 2)
await is_done
grep resumed "slurm-${job}_2.out"
"$PUSHER" merge shards/*.jsonl | fixed_fields > merged
"$PUSHER" solve boards --deterministic --format jsonl | fixed_fields | cmp - merged
echo "the merged shards equal one run"

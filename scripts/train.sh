#!/bin/sh
# Trains the embedded weights from scratch, on generated boards. docs/search.md has the method.
set -eu
cd "$(dirname "$0")/.."
train() {
    cargo run --release --no-default-features --features train --example train -- "$@"
}

#             seed  blocks a line  updates
train network 1     3.2            22000   src/search/eval/sparse.bin
train network 2     9              3000    src/search/eval/crowded.bin

# This plays with the networks above, so cargo builds the trainer again.
#                 seed  updates
train calibration 3     320     src/search/eval/calibration.bin

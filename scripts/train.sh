#!/bin/sh
# Trains the embedded weights from scratch, on generated boards. docs/search.md has the method.
set -eu
cd "$(dirname "$0")/.."
train() {
    cargo run --release --no-default-features --features train --example train -- "$@"
}

#     seed  blocks a line  updates
train 1     3.2            22000   src/search/eval/sparse.bin
train 2     9              3000    src/search/eval/crowded.bin

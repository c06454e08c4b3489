#!/bin/sh
# Trains the embedded weights from scratch, on generated boards. docs/search.md has the method.
set -eu
cd "$(dirname "$0")/.."
seed=1 updates=30000
cargo run --release --no-default-features --features train --example train -- \
    "$seed" "$updates" src/search/eval/weights.bin

#!/bin/sh
# Trains the embedded weights from scratch, on generated boards. docs/search.md has the method.
set -eu
cd "$(dirname "$0")/.."
train() {
    cargo run --release --no-default-features --features train --example train -- "$@"
}

#     aim     seed updates
train planted 1    20000   src/search/eval/planted.bin
train any     2    16000   src/search/eval/any.bin
train score   3    1000    src/search/lanes/score.bin

#!/bin/sh
# Trains the embedded weights from scratch, on generated boards. docs/training.md has the method.
set -eu
cd "$(dirname "$0")/.."
train() {
    cargo run --release --no-default-features --features train --example train -- "$@"
}

#     what     seed updates
train backward 1    56000   src/search/eval/backward.bin
train forward  4    12000   src/search/eval/forward.bin
train any      2    110000  src/search/eval/any.bin
train score    3    1000    src/search/lanes/score.bin

#!/bin/sh
# Measures everything in docs/performance.md and rewrites its tables and its plot.
#
#   scripts/figures.sh [SECTION...]
#
# All sections take about 15 minutes on two cores. It needs Linux, and nothing else running.
set -eu
cd "$(dirname "$0")/.."
cargo build --release --bin pusher --example baseline
python3 -m venv target/python
target/python/bin/pip install --quiet --disable-pip-version-check -r scripts/requirements.txt
PYTHONPATH=scripts exec target/python/bin/python -m figures "$@"

#!/bin/sh
# Fuzzes parsers: scripts/fuzz.sh [SECONDS [TARGET...]]. It needs cargo-fuzz.
#
# The crate has no unsafe code, so it runs without a sanitizer, and therefore on stable Rust.
set -eu
cd "$(dirname "$0")/.."
seconds=${1:-600}
[ $# -gt 1 ] && shift || set -- $(cargo fuzz list --fuzz-dir .fuzz)
for target; do
    mkdir -p ".fuzz/corpus/$target"
    cargo fuzz run --fuzz-dir .fuzz --sanitizer none "$target" ".fuzz/corpus/$target" \
        tests/fixtures/forms tests/fixtures/release-0.1 -- \
        -max_total_time="$seconds" -timeout=10 -rss_limit_mb=512
done

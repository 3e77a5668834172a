#!/usr/bin/env bash
# tools/fuzz.sh SECONDS [TARGET...]: fuzzes each target, by default all, and stops at a finding.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
source "$root/tools/setup.sh"
[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || { say "usage: tools/fuzz.sh SECONDS [TARGET...]" && exit 2; }
seconds=$1
shift
inputs=$root/tests/fuzz/inputs
(($#)) || set -- $(ls "$inputs")

build_sanitized address fuzzer
for target in "$@"; do
  corpus=$build_dir/corpus/$target
  mkdir -p "$corpus"
  say "fuzzing $target for $seconds s"
  GLASSFORGE_FUZZ_TARGET=$target "$build_dir/tests/fuzzer" -max_total_time="$seconds" -timeout=10 \
    -len_control=100 -malloc_limit_mb=100 -dict="$root/tests/fuzz/words.dict" -artifact_prefix="$corpus-" \
    -verbosity=0 -print_funcs=0 -print_final_stats=1 "$corpus" "$inputs/$target"
done

#!/usr/bin/env bash
# On a machine with an NVIDIA card: builds the CUDA back end, tests it, runs compute-sanitizer on it
# and times it. Stops at the first step that fails. Arguments go to bench_gpu.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
GLASSFORGE_BUILD=${GLASSFORGE_BUILD:-$root/build/gpu}
source "$root/tools/setup.sh"
cd "$root"

for program in "${CUDACXX:-nvcc}" nvidia-smi compute-sanitizer; do
  command -v "$program" >/dev/null || { say "$program is not on PATH; see docs/gpu.md" && exit 2; }
done
nvidia-smi

say "building in $build_dir"
build_packages+=(libgmock-dev libgtest-dev librapidcheck-dev)
lock_build
configure_or_install -DGLASSFORGE_CUDA=ON -DGLASSFORGE_TESTS=ON -DGLASSFORGE_BENCH=ON
cmake --build "$build_dir" -j "$(build_jobs)" --target glassforge_cli md_tests bench_gpu
unlock_build

say "holding the card to the double-precision reference"
export GLASSFORGE_REQUIRE_GPU=1
"$build_dir/tests/md_tests" --gtest_filter='*Gpu*'

say "running the same quench twice"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
for run in first second; do
  "$build_dir/glassforge" quench Cu50Zr50 --potential zhou2004 --atoms 4000 --cooling-rate 1e14 \
    --device cuda --output "$scratch/$run"
done
cmp "$scratch/first/final.data" "$scratch/second/final.data"

# The long runs add no new code, and would take hours here.
for tool in memcheck initcheck racecheck synccheck; do
  say "compute-sanitizer --tool $tool"
  compute-sanitizer --tool "$tool" --error-exitcode 1 "$build_dir/tests/md_tests" --gtest_brief=1 \
    --gtest_filter='*Gpu*/card:-*Conserves*:*Reaches*'
done

say "timing"
"$build_dir/bench_gpu" "$@"
say "every check passed; compare the GPU column with the target"

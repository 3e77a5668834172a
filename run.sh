#!/usr/bin/env bash
# Installs what is missing, builds build/glassforge, and runs it with the arguments given.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
source "$root/tools/setup.sh"

lock_build
if [[ ! -x $build_dir/glassforge ]]; then
  configure_or_install
  say "building; the first time takes a few minutes"
fi
build() {
  cmake --build "$build_dir" --target glassforge_cli -j "$(build_jobs)" >"$build_dir/build.log" 2>&1 </dev/null
}
# A toolkit can pass CMake's trial and still fail on the kernels.
build_without_cuda() {
  grep -q '^GLASSFORGE_CUDA:STRING=AUTO' "$build_dir/CMakeCache.txt" &&
    grep -qE '(FAILED:|\*\*\*).*kernels\.cu\.o' "$build_dir/build.log" || return
  mv "$build_dir/build.log" "$build_dir/cuda.log"
  say "nvcc failed (see $build_dir/cuda.log), so --device cuda is left out"
  configure_or_install -DGLASSFORGE_CUDA=OFF
  build
}
if ! build && ! build_without_cuda; then
  cat "$build_dir/build.log" >&2
  exit 1
fi
unlock_build

exec "$build_dir/glassforge" "$@"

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
if ! cmake --build "$build_dir" --target glassforge_cli -j "$(build_jobs)" >"$build_dir/build.log" 2>&1 </dev/null; then
  cat "$build_dir/build.log" >&2
  exit 1
fi
unlock_build

exec "$build_dir/glassforge" "$@"

#!/usr/bin/env bash
# Runs the linters on all code. The argument is a build folder that ./test.sh has configured.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

find src cli python tests bench examples -regextype egrep -regex '.*\.(cpp|hpp|cu|cuh)' -print0 |
  xargs -0 clang-format --dry-run --Werror
ruff format --check --quiet .
ruff check --quiet .
mypy python/glassforge tools bench

# The unity files take in every source, at a fraction of the cost of checking each alone.
run-clang-tidy -quiet -p "$1" -j "$(nproc)" -config "$(cat .clang-tidy)" \
  -extra-arg=-Wno-everything -extra-arg=-Wno-ignored-optimization-argument \
  '^(?!.*(embedded_|nanobind)).*\.(cpp|cxx)$' >"$1/clang-tidy.log" 2>&1 ||
  { grep -v 'warnings generated' "$1/clang-tidy.log" && exit 1; }
echo "The linters found nothing."

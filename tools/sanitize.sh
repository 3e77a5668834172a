#!/usr/bin/env bash
# tools/sanitize.sh address|thread [PYTEST_OPTION...]: the tests of the library and of the program
# under a sanitizer. It takes pytest from the build that ./test.sh makes.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
source "$root/tools/setup.sh"
pytest=$build_dir/venv/bin/pytest
[[ ${1:-} =~ ^(address|thread)$ ]] || { say "usage: tools/sanitize.sh address|thread" && exit 2; }
[[ -x $pytest ]] || { say "run ./test.sh first" && exit 2; }

build_sanitized "$1" all
shift
# OpenMP's library is not instrumented; its Archer tool tells the sanitizer of its barriers.
export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1
ctest --test-dir "$build_dir" --output-on-failure -j "$(build_jobs)"
cd "$root"
# Another project cannot link a sanitized library, and the sanitizers hold on to freed memory.
GLASSFORGE_BUILD=$build_dir "$pytest" --quiet --numprocesses "$(build_jobs)" tests/cli \
  --ignore tests/cli/test_install.py \
  --deselect tests/cli/test_structure.py::test_memory_does_not_grow_with_frames "$@"

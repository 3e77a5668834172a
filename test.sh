#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. With --lint, also the linters.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
source "$root/tools/setup.sh"
cd "$root"

lint=false
case "$*" in
  "") ;;
  --lint) lint=true ;;
  *) say "usage: ./test.sh [--lint]" && exit 2 ;;
esac

build_packages+=(libgmock-dev libgtest-dev librapidcheck-dev python3-dev)

# Programs that the tests use, and their packages. Tests that need an absent one skip and say so.
declare -A programs=([lmp]="lammps lammps-data" [chromium]=chromium [ccache]=ccache [git]=git [make]=make
  [slurmctld]=slurmctld [slurmd]=slurmd [sbatch]=slurm-client [munged]=munge)
$lint && programs+=([clang-format]=clang-format [clang-tidy]="clang-tidy libomp-dev")
wanted=()
for program in "${!programs[@]}"; do
  PATH=$PATH:/usr/sbin command -v "$program" >/dev/null || read -ra wanted -d '' <<<"${wanted[*]} ${programs[$program]}" || true
done
python3 -c 'import ensurepip' 2>/dev/null || wanted+=(python3-venv)
if [[ -z ${CONDA_PREFIX:-} ]] && can_install; then install_missing "${wanted[@]}"; fi

lock_build
venv=$build_dir/venv
if ! cmp -s requirements-dev.txt "$venv/requirements-dev.txt"; then
  say "installing the tests' Python packages into $venv"
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r requirements-dev.txt
  cp requirements-dev.txt "$venv"
fi
export PATH=$venv/bin:$PATH

configure_or_install -DGLASSFORGE_TESTS=ON -DGLASSFORGE_BENCH=ON -DGLASSFORGE_PYTHON=ON \
  -DPython_EXECUTABLE="$venv/bin/python"
cmake --build "$build_dir" -j "$(build_jobs)"
unlock_build

if $lint; then tools/lint.sh "$build_dir"; fi
ctest --test-dir "$build_dir" --output-on-failure -j "$(build_jobs)"
GLASSFORGE_BUILD=$build_dir pytest --quiet --numprocesses "$(build_jobs)"

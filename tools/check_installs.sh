#!/usr/bin/env bash
# Installs the wheel, the source archive and this checkout's git URL, each into a fresh environment,
# and uses each from an empty folder. It compiles three times, so it is not part of ./test.sh.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -m venv "$work/tools"
"$work/tools/bin/pip" install --quiet auditwheel build patchelf wheel
PATH=$work/tools/bin:$PATH "$root/tools/build_wheel.sh" "$work/dist"

for source in "$work"/dist/*.whl "$work"/dist/*.tar.gz "git+file://$root"; do
  rm -rf "$work/user" && mkdir -p "$work/user/empty" && cd "$work/user/empty"
  python3 -m venv ../venv
  ../venv/bin/pip install --quiet "$source"
  ../venv/bin/glassforge design --want 'E>=180' --want 'yield>=3.5' --top 3
  ../venv/bin/glassforge quench Cu50Zr50 --potential zhou2004 --atoms 256 --cooling-rate 1e14 --output glass
  ../venv/bin/python -c 'import glassforge; print(glassforge.structure("glass/final.data").T)'
  echo "Works: $source"
  cd "$work"
done

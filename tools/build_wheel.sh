#!/usr/bin/env bash
# Builds the source archive and a self-contained wheel into the folder given (default: dist).
# Needs the libraries that ./run.sh installs, and: pip install auditwheel build patchelf wheel
set -euo pipefail
out=$(realpath -m "${1:-dist}")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -m build --sdist --outdir "$out" .
python3 -m build --wheel --outdir "$work/plain" --config-setting build-dir=build-wheel .
auditwheel repair --wheel-dir "$work/repaired" "$work"/plain/*.whl

# Each library that the wheel now holds, shared or compiled in, brings its licence along.
python3 -m wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl
licences=$(echo "$work"/unpacked/*/*.dist-info)/licenses
packages=(libcli11-dev libeigen3-dev libtomlplusplus-dev nlohmann-json3-dev)
for library in "$work"/unpacked/*/glassforge.libs/*; do
  name=$(basename "$library" | sed -E 's/-[0-9a-f]{8}//')
  packages+=("$(dpkg-query --search "*/$name" | sed -n '1s/:.*//p')")
done
for package in "${packages[@]}"; do cp "/usr/share/doc/$package/copyright" "$licences/$package"; done
cp -r /usr/share/common-licenses "$licences"
python3 -m wheel pack --dest-dir "$out" "$work"/unpacked/*
